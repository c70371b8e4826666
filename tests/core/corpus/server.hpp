#pragma once

#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace tagline::tests {

// An HTTP server on a free port of 127.0.0.1 that gives canned answers, and 404 to all else.
class Server {
 public:
  Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  std::string url(const std::string& path) const { return address_ + path; }
  // `response` has the status line and headers too. If it is empty, the server stays silent.
  void answer(const std::string& path, const std::string& response);
  // For one request, ahead of the lasting answer.
  void answer_once(const std::string& path, const std::string& response);
  void serve(const std::string& path, const std::string& body);
  void redirect(const std::string& path, const std::string& to);
  // The paths asked for since the last call.
  std::vector<std::string> take_requests();

 private:
  void respond(int connection);

  int socket_;
  std::string address_;
  std::mutex mutex_;
  std::map<std::string, std::string> responses_;
  std::multimap<std::string, std::string> single_responses_;
  std::vector<std::string> requests_;
  std::thread thread_;
};

}  // namespace tagline::tests
