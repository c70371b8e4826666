#include "tests/core/corpus/server.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace tagline::tests {

Server::Server() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  setenv("no_proxy", "127.0.0.1", 1);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* const general = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(socket_, general, size) != 0 || listen(socket_, 8) != 0 ||
      getsockname(socket_, general, &size) != 0) {
    throw std::runtime_error("cannot listen on 127.0.0.1");
  }
  address_ = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  thread_ = std::thread([this] {
    for (int connection = 0;
         (connection = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      respond(connection);
      close(connection);
    }
  });
}

Server::~Server() {
  shutdown(socket_, SHUT_RDWR);
  thread_.join();
  close(socket_);
}

void Server::answer(const std::string& path, const std::string& response) {
  const std::scoped_lock lock(mutex_);
  responses_[path] = response;
}

void Server::answer_once(const std::string& path, const std::string& response) {
  const std::scoped_lock lock(mutex_);
  single_responses_.emplace(path, response);
}

void Server::serve(const std::string& path, const std::string& body) {
  answer(path,
         "HTTP/1.0 200 OK\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
}

void Server::redirect(const std::string& path, const std::string& to) {
  answer(path, "HTTP/1.0 302 Found\r\nLocation: " + to + "\r\n\r\n");
}

std::vector<std::string> Server::take_requests() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(requests_, {});
}

void Server::respond(int connection) {
  std::string request;
  char byte = 0;
  while (!request.ends_with("\r\n\r\n") && read(connection, &byte, 1) == 1) request += byte;
  const std::size_t start = request.find(' ') + 1;
  const std::string path = request.substr(start, request.find(' ', start) - start);
  std::string response = "HTTP/1.0 404 Not Found\r\n\r\n";
  {
    const std::scoped_lock lock(mutex_);
    requests_.push_back(path);
    if (responses_.contains(path)) response = responses_.at(path);
    if (single_responses_.contains(path)) {
      response = single_responses_.extract(single_responses_.lower_bound(path)).mapped();
    }
  }
  send(connection, response.data(), response.size(), MSG_NOSIGNAL);
  while (response.empty() && read(connection, &byte, 1) == 1) {
  }
}

}  // namespace tagline::tests
