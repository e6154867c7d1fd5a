// The standard library's containers, algorithms and exceptions.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>
struct A { virtual ~A() = default; virtual int f() { return 1; } static constexpr int k = 4; };
int main(int c, char **) {
  std::vector<double> v; for (int i = 0; i < 50; i++) v.push_back(std::sin(i * 0.1f) + std::fmax(i, 0.3));
  std::sort(v.begin(), v.end(), std::greater<>());
  std::map<std::string, int> m; m["a" + std::to_string(c)] = 3; m["b"]++;
  std::variant<int, std::string> w = std::string("x"); auto p = std::make_shared<A>();
  std::function<int()> g = [=] { return p->f() + A::k; };
  try { (void)m.at("zz"); } catch (std::exception &e) { std::puts("caught"); }
  std::printf("%f %zu %zu %d %d\n", v[3], m.size(), w.index(), g(), std::isnan(v[0]));
}
