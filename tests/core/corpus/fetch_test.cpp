// Every address here is that of the test's own server, or a file in the test's own folder.
#include <archive.h>
#include <archive_entry.h>
#include <gmock/gmock.h>

#include "core/base/failure.hpp"
#include "core/corpus/archive.hpp"
#include "core/corpus/download.hpp"
#include "tests/core/corpus/server.hpp"
#include "tests/support/files.hpp"
#include "tests/support/shell.hpp"

namespace tagline::tests {
namespace {

using namespace ::testing;

constexpr const char* rows = "Ann B-PER\nleft O\n";

// `ending`, such as ".zip", picks the format.
std::string archive_of(const char* ending, const std::map<std::string, std::string>& members) {
  std::string bytes(1 << 16, '\0');
  std::size_t size = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_filter_by_ext(writer, ending);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &size);
  for (const auto& [name, text] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, std::ssize(text));
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, size);
}

class Fetch : public Test {
 protected:
  // Lists the corpus `mine`, each of whose files should hold `rows`. Values are further keys.
  void catalogue(const std::map<std::string, std::string>& files) const {
    const std::string sha256 =
        shell(folder.path(), std::string("printf '") + rows + "' | sha256sum").out.substr(0, 64);
    std::string text =
        "mine:\n  licence: CC0\n  credit: Nobody 2020\n  columns: [word, ner]\n  train: a.txt\n"
        "  files:\n";
    for (const auto& [name, keys] : files) {
      text += "    " + name + ": {sha256: " + sha256 + ", " + keys + "}\n";
    }
    folder.write("catalog.yaml", text);
  }
  std::string at(const std::string& path) const { return "url: '" + server.url(path) + "'"; }

  Outcome tagline(const std::string& words) const {
    return shell(folder.path(),
                 "TAGLINE_CATALOG=catalog.yaml TAGLINE_CORPORA=cache/corpora tagline " + words);
  }
  std::string files_written() const {
    return shell(folder.path(), "find . -type f ! -name catalog.yaml | sort").out;
  }
  void expect_refusal(const std::string& message) const {
    const Outcome outcome = tagline("corpus fetch mine");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(files_written(), "");
  }

  Folder folder;
  Server server;
};

TEST_F(Fetch, FollowsARedirectAndMakesTheCorpusUsable) {
  server.redirect("/old", server.url("/new"));
  server.serve("/new", rows);
  catalogue({{"a.txt", at("/old")}});
  const std::string check = "check $SOURCE/pipelines/ner.yaml --set 'data.main={corpus: mine}'";
  EXPECT_THAT(tagline(check).err, HasSubstr("tagline corpus fetch mine"));
  EXPECT_THAT(tagline("corpus list").out, ContainsRegex("mine +absent"));

  const Outcome outcome = tagline("corpus fetch mine");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("licence: CC0"), HasSubstr("Nobody 2020")));
  EXPECT_EQ(contents(folder.path("cache/corpora/mine/a.txt")), rows);
  EXPECT_THAT(tagline(check).out, HasSubstr("2 tokens"));
  EXPECT_THAT(tagline("corpus list").out,
              AllOf(ContainsRegex("mine +present"), ContainsRegex("starter +bundled")));
}

TEST_F(Fetch, TakesOnlyTheFilesThatVerifyFaults) {
  server.serve("/a", rows);
  server.serve("/b", rows);
  catalogue({{"a.txt", at("/a")}, {"b.txt", at("/b")}});
  EXPECT_EQ(tagline("corpus verify").status, 0);
  EXPECT_THAT(tagline("corpus verify mine").out, HasSubstr("a.txt is missing"));
  tagline("corpus fetch mine");
  EXPECT_THAT(server.take_requests(), ElementsAre("/a", "/b"));

  folder.write("cache/corpora/mine/b.txt", "edited");
  const Outcome outcome = tagline("corpus verify");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("b.txt has the wrong SHA-256"));
  tagline("corpus fetch mine");
  EXPECT_THAT(server.take_requests(), ElementsAre("/b"));
  EXPECT_EQ(tagline("corpus verify").out, "mine: ok\n");
  EXPECT_EQ(contents(folder.path("cache/corpora/mine/b.txt.old")), "edited");
}

TEST_F(Fetch, TriesAgainOnlyAfterAFaultThatMayPass) {
  catalogue({{"a.txt", at("/a")}});
  expect_refusal("404");
  EXPECT_THAT(server.take_requests(), SizeIs(1));

  server.answer_once("/a", "HTTP/1.0 503 Busy\r\n\r\n");
  server.answer_once("/a", "HTTP/1.0 200 OK\r\nContent-Length: 17\r\n\r\nAnn B");
  server.serve("/a", rows);
  EXPECT_EQ(tagline("corpus fetch mine").status, 0);
  EXPECT_EQ(contents(folder.path("cache/corpora/mine/a.txt")), rows);
  EXPECT_THAT(server.take_requests(), SizeIs(3));

  server.answer("/busy", "HTTP/1.0 429 Slow down\r\n\r\n");
  EXPECT_THROW(core::download(server.url("/busy"), {.pause = {}}, {}), core::Failure);
  EXPECT_THAT(server.take_requests(), SizeIs(4));
}

TEST_F(Fetch, FindsTheRelationCorpusWhereItsArchiveHasIt) {
  server.serve("/all",
               archive_of(".tar.gz", {{"DataSet-IJCNLP2011/README", "x"},
                                      {"DataSet-IJCNLP2011/data sets/New York Times.txt", rows}}));
  const std::string member =
      shell(source_path("corpora"), "sed -n '/^reldesc-nyt:/,/^$/p' catalog.yaml | grep member:")
          .out;
  catalogue({{"a.txt", at("/all") + "," + member.substr(0, member.size() - 1)}});
  const Outcome outcome = tagline("corpus fetch mine");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST(Catalogue, PinsEveryAddressToACommit) {
  const std::string addresses = "grep ' url: ' catalog.yaml | grep -E ";
  EXPECT_NE(shell(source_path("corpora"), addresses + "'/[0-9a-f]{40}/'").out, "");
  EXPECT_EQ(shell(source_path("corpora"), addresses + "-v '/[0-9a-f]{40}/'").out, "");
}

TEST_F(Fetch, WritesNothingWhenTheDownloadIsFaulty) {
  catalogue({{"a.txt", at("/a")}});
  expect_refusal("404");
  server.answer("/a", "HTTP/1.0 200 OK\r\nContent-Length: 17\r\n\r\nAnn B");
  expect_refusal("cannot be fetched");
  server.serve("/a", "Bob B-PER\n");
  expect_refusal("but the catalogue says");
  server.redirect("/a", server.url("/a"));
  expect_refusal("redirects");
  server.answer("/a", "HTTP/1.0 200 OK\r\nContent-Length: 9000000000\r\n\r\n");
  expect_refusal("too large");
}

TEST_F(Fetch, SpeaksOnlyHttp) {
  const Folder elsewhere;
  const std::string local = "file://" + elsewhere.write("a.txt", rows);
  catalogue({{"a.txt", "url: '" + local + "'"}});
  expect_refusal("only http and https");
  server.redirect("/a", local);
  catalogue({{"a.txt", at("/a")}});
  expect_refusal("only http and https");
}

TEST_F(Fetch, UnpacksOnlyTheCataloguedMembersFromOneDownload) {
  for (const char* ending : {".zip", ".tar.gz"}) {
    shell(folder.path(), "rm -rf cache");
    server.serve("/all",
                 archive_of(ending, {{"../escaped", "x"}, {"../up", rows}, {"d/a b", rows}}));
    catalogue(
        {{"a.txt", at("/all") + ", member: d/a b"}, {"b.txt", at("/all") + ", member: ../up"}});
    EXPECT_EQ(tagline("corpus fetch mine").status, 0);
    EXPECT_EQ(files_written(), "./cache/corpora/mine/a.txt\n./cache/corpora/mine/b.txt\n");
    EXPECT_THAT(server.take_requests(), ElementsAre("/all"));
  }
}

TEST_F(Fetch, RefusesAFaultyArchiveOrCatalogue) {
  catalogue({{"a.txt", at("/all") + ", member: a"}});
  server.serve("/all", archive_of(".zip", {{"b", rows}}));
  expect_refusal("holds no file 'a'");
  server.serve("/all", "<html>Sign in</html>");
  expect_refusal("cannot be read as a zip or tar archive");
  server.serve("/all", rows);
  catalogue({{"../a.txt", at("/all")}});
  expect_refusal("catalog.yaml:7:5: '../a.txt' must be a plain name");
}

TEST_F(Fetch, KeepsToItsLimits) {
  const auto fails_with = [](const char* text) {
    return ThrowsMessage<core::Failure>(HasSubstr(text));
  };
  server.answer("/unsized", "HTTP/1.0 200 OK\r\n\r\n" + std::string(101, 'a'));
  EXPECT_THAT([&] { core::download(server.url("/unsized"), {.bytes = 100}, {}); },
              fails_with("too large"));
  server.answer("/silent", "");
  EXPECT_THAT([&] { core::download(server.url("/silent"), {.time = std::chrono::seconds(1)}, {}); },
              fails_with("timed out"));
  const std::string packed = archive_of(".tar.gz", {{"a", std::string(50'000, 'a')}});
  EXPECT_THAT([&] { core::read_member(packed, "x", "a", 49'999); }, fails_with("too large"));
}

TEST(CorpusProgram, KeepsItsLibrariesOutOfTagline) {
  EXPECT_THAT(shell(build_path(""), "ldd bin/tagline").out,
              AllOf(HasSubstr("libicuuc"), Not(ContainsRegex("libcurl|libarchive|libcrypto"))));
}

}  // namespace
}  // namespace tagline::tests
