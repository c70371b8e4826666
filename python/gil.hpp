// Giving up and taking the interpreter's lock, in ways that let Python exit meanwhile. Once it is
// exiting, Python ends any other thread that asks for the lock by unwinding its stack, which
// neither a destructor nor a plugin's C interface survives. Such a thread is put to sleep instead.
#pragma once

#include <pthread.h>
#include <pybind11/pybind11.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <optional>
#include <stdexcept>
#include <thread>

namespace tagline::python {

// Calls into the runner that are under way, less those that wait on a Python callback.
inline std::atomic<int> native_calls = 0;

// `call` is one of Python's C functions, so all that can leave it is the end of the thread.
template <class Call>
auto or_sleep_forever(const Call& call) {
  try {
    return call();
  } catch (...) {
    for (;;) pause();
  }
}

inline void stop_if_exiting() {
  if (Py_IsInitialized() == 0) throw std::runtime_error("Python is exiting");
}

template <class Work>
  requires(!std::is_void_v<std::invoke_result_t<Work>>)
auto without_gil(const Work& work) {
  std::optional<decltype(work())> result;
  std::exception_ptr failure;
  ++native_calls;
  PyThreadState* const thread = PyEval_SaveThread();
  try {
    result = work();
  } catch (...) {
    failure = std::current_exception();
  }
  --native_calls;
  or_sleep_forever([&] { PyEval_RestoreThread(thread); });
  if (failure) std::rethrow_exception(failure);
  return *std::move(result);
}

template <class Work>
  requires std::is_void_v<std::invoke_result_t<Work>>
void without_gil(const Work& work) {
  without_gil([&] {
    work();
    return true;
  });
}

// Holds the lock, on any thread, in the course of work that `without_gil` began.
class GilLock {
 public:
  GilLock() {
    stop_if_exiting();
    --native_calls;
    state_ = or_sleep_forever(PyGILState_Ensure);
  }
  GilLock(const GilLock&) = delete;
  GilLock& operator=(const GilLock&) = delete;
  ~GilLock() {
    ++native_calls;
    or_sleep_forever([&] { PyGILState_Release(state_); });
  }

 private:
  PyGILState_STATE state_;
};

// Python code gives up the lock now and then, so it too may be where the thread ends.
inline pybind11::object call_python(pybind11::handle function, const pybind11::tuple& arguments) {
  PyObject* const result =
      or_sleep_forever([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (result == nullptr) throw pybind11::error_already_set();
  return pybind11::reinterpret_steal<pybind11::object>(result);
}

// The process destroys its static objects next, so work that may read them is given time to stop.
// The wait is bounded, because a daemon thread must not keep the process alive.
inline void wait_for_native_calls_at_exit() {
  pthread_atfork(nullptr, nullptr, [] { native_calls = 0; });
  Py_AtExit([] {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 2s;
    while (native_calls > 0 && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(1ms);
    }
  });
}

}  // namespace tagline::python
