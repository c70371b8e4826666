#include <unistd.h>
#include <zlib.h>

#include <array>

#include "core/io/limits.hpp"
#include "core/io/lines.hpp"
#include "tests/core/formats/reading.hpp"

namespace tagline::tests {
namespace {

using namespace std::string_literals;

std::string gzipped(const std::string& bytes) {
  const Folder folder;
  gzFile file = gzopen(folder.path("a.gz").c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return contents(folder.path("a.gz"));
}

TEST(Encodings, AreNeverGuessedButMayBeNamed) {
  const std::vector<std::array<std::string, 3>> files{
      {"a\nZo\xEB\n", "latin1", "in.txt:2: "},
      {"\xFF\xFE"
       "a\0\n\0Z\0o\0\xEB\0"s,
       "UTF-16", "in.txt:1: "},
      {"a\0\n\0Z\0o\0\xEB\0"s, "UTF-16LE", "in.txt:1: "}};
  for (const auto& [bytes, encoding, place] : files) {
    EXPECT_THAT(refusal(bytes, {Format::lines}), AllOf(HasSubstr(place), HasSubstr("--encoding")));
    EXPECT_THAT(Read(bytes, {.format = Format::lines, .encoding = encoding}).texts(),
                ElementsAre("a", "Zoë"));
  }
  EXPECT_THAT(refusal("", {.encoding = "klingon"}), HasSubstr("unknown encoding 'klingon'"));
}

TEST(Encodings, FailOnTheRightLineFarIntoAFile) {
  for (const std::string bad : {"\xE0\xA4", "\xED\xA0\x80\n", "\xC0\xAF\nmore\n"}) {
    EXPECT_THAT(refusal(repeated("दिल्ली\n", 9999) + bad, {Format::text}), HasSubstr(":10000: "));
  }
}

TEST(Gzip, IsReadThroughJoinedFiles) {
  const std::string half = gzipped(repeated("a O\n\n", 30'000));
  EXPECT_EQ(Read(half + half, word_ner, "in.gz").sentences().size(), 60'000);
}

TEST(Gzip, IsRefusedWhenCutShortOrPlain) {
  const std::string whole = gzipped("a O\n");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT(refusal(whole.substr(0, size), word_ner, "in.gz"), HasSubstr("cut short"));
  }
  EXPECT_THAT(refusal("a O\n", word_ner, "in.gz"), HasSubstr("not a gzip file"));
}

TEST(Files, ThatAreNotTextAreNamedForWhatTheyAre) {
  EXPECT_THAT(refusal(gzipped("a O\n"), word_ner), HasSubstr("in.txt: is packed with gzip"));
  EXPECT_THAT(refusal("PK\3\4\0"s, word_ner), HasSubstr("a zip archive"));
  EXPECT_THAT(Read("BZh O\n", word_ner).texts(), ElementsAre("BZh"));
}

TEST(Files, MustExistAndNotBeFolders) {
  const Folder folder;
  EXPECT_THAT(failure_of([&] { core::open_reader(folder.path(), {}, {}); }), HasSubstr("a folder"));
  EXPECT_THAT(failure_of([&] { core::open_reader(folder.path("none"), {}, {}); }),
              HasSubstr("none: cannot open"));
}

TEST(Files, HaveALimitOnLines) {
  EXPECT_THAT(refusal(std::string(core::limits::line_bytes + 1, 'a'), {Format::lines}),
              HasSubstr(":1: the line is longer"));
}

TEST(ForEachLine, NumbersCleanLinesAndAsksForUtf8) {
  const Folder folder;
  Names lines;
  const auto keep = [&](std::string_view line, std::uint64_t number) {
    lines.push_back(fmt::format("{} {}", number, line));
  };
  const std::string path = folder.write("list.gz", gzipped("\uFEFFa\r\n\rb\n\xE9\n"));
  EXPECT_THAT(failure_of([&] { core::for_each_line(path, keep); }),
              HasSubstr("list.gz:4: this is not UTF-8 text; save it as UTF-8"));
  EXPECT_THAT(lines, ElementsAre("1 a", "2 ", "3 b"));
}

class PipedReader {
 public:
  explicit PipedReader(const ReadOptions& options) {
    EXPECT_EQ(::pipe(ends_.data()), 0);
    reader_ = core::open_reader(fmt::format("/dev/fd/{}", ends_[0]), options, {});
    ::close(ends_[0]);
  }

  void send(std::string_view bytes) {
    EXPECT_EQ(::write(ends_[1], bytes.data(), bytes.size()), bytes.size());
  }
  void close() { ::close(ends_[1]); }
  core::Reader* operator->() { return reader_.get(); }

 private:
  std::array<int, 2> ends_{};
  std::unique_ptr<core::Reader> reader_;
};

TEST(Pipes, GiveFinishedDocumentsTogetherAndAtOnce) {
  PipedReader pipe({Format::text});
  pipe.send("a\n\nb\n\nunfinished\n");
  EXPECT_THAT(pipe->next()->texts(), ElementsAre("a", "b"));
  EXPECT_TRUE(pipe->would_wait());
  EXPECT_EQ(pipe->share_read(), std::nullopt);
  pipe.close();
  EXPECT_FALSE(pipe->would_wait());
  EXPECT_THAT(pipe->next()->texts(), ElementsAre("unfinished"));
  EXPECT_FALSE(pipe->next());
}

TEST(Pipes, GiveTheSameDocumentsAByteAtATime) {
  const std::string bytes =
      "\uFEFF-DOCSTART-\r\nदि O\r\n\r\nb O\r\n-DOCSTART-\r\nc O\r\n# newdoc\nd O";
  PipedReader pipe(word_ner);
  Names texts;
  for (const char byte : bytes) {
    pipe.send({&byte, 1});
    if (!pipe->would_wait()) texts.emplace_back(pipe->next()->texts().at(0));
  }
  pipe.close();
  EXPECT_THAT(texts, ElementsAre("दि b", "c"));
}

}  // namespace
}  // namespace tagline::tests
