// One client. All connections live on one thread, which never waits; other threads label.
#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <chrono>
#include <set>

#include "core/server/work_queue.hpp"

namespace tagline::server {

namespace asio = boost::asio;
namespace http = boost::beast::http;

using Clock = std::chrono::steady_clock;
using ErrorCode = boost::system::error_code;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

class Connection;

// What the connections share.
struct Site {
  const Settings& settings;
  std::shared_ptr<const Served> served;
  Metrics metrics;
  std::set<Connection*> connections;
  std::size_t unsent_bytes = 0;
  bool is_stopping = false;
  asio::io_context io{1};
  WorkQueue queue{io, settings.threads};
};

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Socket socket, Site& site);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  void start();
  // Called several times a second, which is cheaper than a timer for each step of each request.
  void check_time(Clock::time_point now);

 private:
  enum class State : std::uint8_t { idle, receiving, labelling, sending, closing };

  void enter(State state);
  void await_request();
  void read_header();
  void take_header();
  void read_body();
  void take_body();
  bool may_be_labelled(std::size_t body_bytes);
  void fail_to_read(ErrorCode error);
  void send(Reply reply);
  void drain();

  Socket socket_;
  Site& site_;
  State state_ = State::idle;
  Clock::time_point since_;  // it entered that state
  Clock::time_point began_;  // the request
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  const Route* route_ = nullptr;
  http::response<http::string_body> response_;
  bool has_answered_ = false;
  bool is_late_ = false;
};

}  // namespace tagline::server
