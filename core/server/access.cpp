#include "core/server/access.hpp"

#include <boost/asio/ip/address.hpp>
#include <boost/beast/core/detail/base64.hpp>
#include <boost/beast/core/string.hpp>

#include "core/server/server.hpp"

namespace tagline::server {
namespace {

using boost::beast::iequals;

bool names_loopback(std::string_view host) {
  const std::string_view name =
      host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':'));
  if (iequals(name, "localhost")) return true;
  boost::system::error_code not_an_address;
  return boost::asio::ip::make_address(std::string(name), not_an_address).is_loopback();
}

// A bearer token, or the password of basic authentication, which browsers and Label Studio use.
std::string token_in(std::string_view authorization) {
  const std::string_view scheme = authorization.substr(0, authorization.find(' '));
  const std::string_view value =
      authorization.substr(std::min(scheme.size() + 1, authorization.size()));
  if (iequals(scheme, "Bearer")) return std::string(value);
  if (!iequals(scheme, "Basic")) return "";
  std::string pair(value.size() + 3, '\0');
  pair.resize(boost::beast::detail::base64::decode(pair.data(), value.data(), value.size()).first);
  return pair.substr(pair.find(':') + 1);
}

// Its time does not tell how much of a guess was right.
bool is_token(std::string_view guess, std::string_view token) {
  std::size_t difference = guess.size() ^ token.size();
  for (std::size_t i = 0; i < guess.size(); ++i)
    difference |= static_cast<unsigned char>(guess[i] ^ token[i % token.size()]);
  return difference == 0;
}

}  // namespace

std::optional<Reply> refuse_access(const Credentials& given, std::string_view token,
                                   bool is_public) {
  if (token.empty() && !names_loopback(given.host)) {
    return error_reply(
        403,
        std::string(
            "'Host' must be localhost or a loopback address; to serve under another name, set ") +
            token_variable);
  }
  const std::size_t scheme_end = given.origin.find("://");
  if (!given.origin.empty() && (scheme_end == std::string_view::npos ||
                                !iequals(given.origin.substr(scheme_end + 3), given.host))) {
    return error_reply(403, "requests from the pages of other sites are refused");
  }
  if (token.empty() || is_public || is_token(token_in(given.authorization), token))
    return std::nullopt;
  return error_reply(
      401, "give the server's token, as 'Authorization: Bearer TOKEN' or as the password");
}

}  // namespace tagline::server
