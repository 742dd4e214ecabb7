// What a user who follows the manual, or strays from it, gets from the compiler.
#include "package/manual.hpp"

#include <gmock/gmock.h>

#include <cctype>
#include <filesystem>
#include <ranges>

#include "base/text.hpp"
#include "platform/files.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller::testing {
namespace {

struct Example {
  std::string page;
  std::string code;
  std::string kernel_file;
  std::string kernel;

  bool is_whole() const { return code.starts_with("#include"); }
};

std::vector<std::string> files_under(const std::string& folder, std::string_view extension) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path(folder))) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  return files;
}

std::vector<Example> manual_examples() {
  std::vector<std::string> pages = files_under("docs", ".md");
  pages.push_back(source_path("README.md"));
  std::vector<Example> examples;
  for (const std::string& page : pages) {
    Example next{page};
    // Every other piece is a block of code, which starts with the name of its language.
    for (const std::string text = read_text(page);
         const auto range : std::views::split(text, std::string_view("```"))) {
      const std::string_view piece(range);
      if (piece.starts_with("c\n")) {
        next.kernel = piece.substr(2);
      } else if (piece.starts_with("cpp\n")) {
        next.code = piece.substr(4);
        examples.push_back(next);
      } else {
        for (const std::string& word : split(piece, "`/")) {
          if (word.ends_with(".cl")) next.kernel_file = word;
        }
      }
    }
  }
  return examples;
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return text;
}

TEST(Manual, EachExcerptIsOfCodeThatTheBuildCompiles) {
  std::string sources;
  for (const char* folder : {"src", "utests", "benchmark"}) {
    for (const std::string& file : files_under(folder, ".cpp")) sources += without_blanks(read_text(file));
  }
  for (const Example& example : manual_examples())
    EXPECT_TRUE(example.is_whole() || sources.contains(without_blanks(example.code))) << example.page << ":\n"
                                                                                      << example.code;
}

TEST(Mistakes, GetOneErrorEachThatSaysWhatToDo) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"OCL_SET_ARGS(buf[0], std::vector<int>(4))", "takes values and buffers"},
      {"OCL_SET_ARGS(std::span<int>())", "takes values and buffers"},
      {"OCL_SET_ARGS(&buf[0])", "takes values and buffers"},
      {"OCL_CREATE_BUFFER_FROM(buf[0], std::vector<std::vector<int>>())", "one contiguous container"},
      {"OCL_ASSERT_EQUAL(std::vector<timeval>(), std::vector<timeval>())", "compare numbers"},
      {"OCL_ASSERT_ULP(1.0f, timeval(), 1)", "give the exact values"}};
  std::string source = "#include \"utest_helper.hpp\"\nvoid test() {\n";
  std::vector<::testing::Matcher<std::string>> expected;
  for (const auto& [statement, advice] : mistakes) {
    source += statement + ";\n";
    expected.push_back(::testing::HasSubstr(advice));
  }
  const Scratch scratch;
  Words errors = split(run_command({COMPILER, "-std=c++23", "-fsyntax-only", "-I" + source_path("include"),
                                    scratch.write("mistakes.cpp", source + "}\n")},
                                   {"LC_ALL=C"})
                           .err,
                       "\n");
  std::erase_if(errors, [](const std::string& line) { return !line.contains("error:"); });
  EXPECT_THAT(errors, ::testing::UnorderedElementsAreArray(expected));
}

}  // namespace

void write_manual_examples(const std::string& project) {
  std::string all;  // One file, since the headers take longer to compile than the examples.
  for (const Example& example : manual_examples()) {
    if (!example.is_whole()) continue;
    all += example.code;
    write_whole(project + "/kernels/" + example.kernel_file, example.kernel);
  }
  write_whole(project + "/utests/manual.cpp", all);
}

}  // namespace cruller::testing
