// Requests that wait for a thread to label them. Short ones that wait together are labelled as one
// batch, which costs little more than one of them does; none waits for others to come.
#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/thread_pool.hpp>
#include <deque>

#include "core/server/routes.hpp"

namespace tagline::server {

// It is used, and calls each job's functions, on the thread of `io` alone.
class WorkQueue {
 public:
  struct Job {
    std::shared_ptr<const Served> served;
    const Route* route;
    std::string body;
    std::function<bool()> is_wanted;  // when its turn comes
    std::function<void(Reply)> finish;
  };

  WorkQueue(boost::asio::io_context& io, std::uint32_t threads);

  void add(Job job);
  void join() { pool_.join(); }

 private:
  std::vector<Job> take_batch();
  void start_jobs();

  boost::asio::io_context& io_;
  std::deque<Job> waiting_;
  std::uint32_t idle_threads_;
  boost::asio::thread_pool pool_;
};

}  // namespace tagline::server
