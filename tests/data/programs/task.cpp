// Coroutines that await each other, and whose result is converted.
#include <coroutine>
#include <cstdio>
struct Task { struct promise_type { int v; std::coroutine_handle<> next = std::noop_coroutine();
  auto get_return_object() { return std::coroutine_handle<promise_type>::from_promise(*this); }
  std::suspend_always initial_suspend() { return {}; }
  struct F { bool await_ready() noexcept { return false; } std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> h) noexcept { return h.promise().next; } void await_resume() noexcept {} };
  F final_suspend() noexcept { return {}; } void return_value(int x) { v = x; } void unhandled_exception() { v = -1; } };
  std::coroutine_handle<promise_type> h; Task(std::coroutine_handle<promise_type> h) : h(h) {} ~Task() { h.destroy(); }
  bool await_ready() { return false; } auto await_suspend(std::coroutine_handle<> c) { h.promise().next = c; return h; } int await_resume() { return h.promise().v; } };
Task leaf(int n) { if (n > 5) throw 1; co_return n * 2; }
Task top() { int a = co_await leaf(2); int b = co_await leaf(9); co_return a + b; }
int main() { Task t = top(); t.h.resume(); std::printf("%d\n", t.h.promise().v); }
