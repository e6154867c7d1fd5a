// Coroutines, exceptions and destructors, without any header.
namespace std {
template <class Result, class...> struct coroutine_traits : Result {};
template <class Promise = void> struct coroutine_handle {
  void *frame;
  static coroutine_handle from_address(void *frame) noexcept { return {frame}; }
  operator coroutine_handle<>() const noexcept requires(!__is_void(Promise)) { return {frame}; }
};
} // namespace std

struct Pause {
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<>) noexcept {}
  void await_resume() noexcept {}
};

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    Pause initial_suspend() { return {}; }
    Pause final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
};

void release(void *);
struct Buffer {
  long words[6];
  Buffer();
  Buffer(const Buffer &);
  ~Buffer() { release(words); }
};

struct Shape {
  virtual ~Shape();
  virtual double area(Buffer) const = 0;
};
Shape::~Shape() { release(this); }

Task twice(Shape &shape) {
  Buffer buffer;
  co_await Pause{};
  shape.area(buffer);
}

[[clang::no_outline]] Buffer guarded(Shape *shape) {
  try {
    if (shape->area({}) < 0)
      throw 1;
  } catch (int) {
    delete shape;
  }
  return {};
}
