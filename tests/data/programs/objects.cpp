// Templates, virtual calls and exceptions, without a library's headers.
extern "C" int printf(const char *, ...);

struct Shape {
  virtual ~Shape() { printf("gone\n"); }
  virtual double area() const = 0;
};
struct Named { virtual const char *name() const { return "shape"; } };
template <int Sides, class T> struct Regular : Shape, virtual Named {
  static constexpr float ratio = 0.7f;
  T side;
  explicit Regular(T side) : side(side) {}
  double area() const override { return Sides * side * ratio; }
};
struct Failure { int code; };
enum class Mode : unsigned char { Quiet, Loud };

template <class... Parts> auto total(Parts... parts) { return (parts + ...); }
template <class F> __attribute__((noinline)) int twice(F f) { return f() + f(); }

__attribute__((noinline)) int risky(int n, Mode mode) {
  Regular<3, int> guard(n);
  if (mode == Mode::Loud) throw Failure{n};
  return guard.area();
}

namespace tools { inline int offset() { static int once = printf("once\n"); return once; } }

int main(int argc, char **) {
  using namespace tools;
  Shape *shape = new Regular<4, float>(argc + 0.5f);
  double (Shape::*measure)() const = &Shape::area;
  printf("%s %.2f\n", dynamic_cast<Named *>(shape)->name(), (shape->*measure)());
  delete shape;
  struct Local { int first, second; };
  auto [first, second] = Local{argc, 2};
  int calls = first;
  try {
    risky(twice([&] { return ++calls; }), Mode::Quiet);
    risky(total(calls, second, offset()), Mode::Loud);
  } catch (const Failure &failure) {
    printf("%d\n", failure.code);
  } catch (...) {
    return 1;
  }
}
