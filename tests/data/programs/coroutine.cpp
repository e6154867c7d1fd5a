// A generator, with just enough of `<coroutine>` to need no library's headers.
extern "C" int printf(const char *, ...);

namespace std {
template <class Result, class...> struct coroutine_traits { using promise_type = typename Result::promise_type; };
template <class Promise = void> struct coroutine_handle {
  void *frame;
  static coroutine_handle from_address(void *frame) noexcept { return {frame}; }
  operator coroutine_handle<>() const noexcept { return {frame}; }
};
} // namespace std

struct Pause {
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<>) noexcept {}
  void await_resume() noexcept {}
};
struct Noisy { ~Noisy() { printf("done\n"); } };

struct Generator {
  struct promise_type {
    int value;
    Generator get_return_object() { return {__builtin_coro_promise(this, alignof(promise_type), true), this}; }
    Pause initial_suspend() { return {}; }
    Pause final_suspend() noexcept { return {}; }
    Pause yield_value(int next) { value = next; return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  void *frame;
  promise_type *promise;
};

Generator squares(int count) {
  Noisy noisy;
  for (int n = 0; n < count; n++) co_yield n * n;
}

int main(int argc, char **) {
  Generator generator = squares(argc + 3);
  while (__builtin_coro_resume(generator.frame), !__builtin_coro_done(generator.frame))
    printf("%d\n", generator.promise->value);
  __builtin_coro_destroy(generator.frame);
}
