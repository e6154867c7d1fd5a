// Counts words in several ways, to instantiate a broad slice of the C++ library.
#include <algorithm>
#include <complex>
#include <fstream>
#include <functional>
#include <future>
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <regex>
#include <set>
#include <sstream>
#include <unordered_map>
#include <variant>
#include <vector>

namespace {

struct Tally {
  virtual ~Tally() = default;
  virtual void add(std::string word) = 0;
  virtual std::optional<std::pair<std::string, int>> commonest() const = 0;
};

template <class Map> struct MapTally final : Tally {
  Map counts;

  void add(std::string word) override { ++counts[std::move(word)]; }

  std::optional<std::pair<std::string, int>> commonest() const override {
    std::vector<std::pair<std::string, int>> all(counts.begin(), counts.end());
    std::stable_sort(all.begin(), all.end(), [](auto &a, auto &b) { return a.second > b.second; });
    return all.empty() ? std::nullopt : std::optional(all.front());
  }
};

using Token = std::variant<std::string, long, std::complex<double>>;

Token classify(const std::string &text) {
  if (std::isdigit(static_cast<unsigned char>(text[0])))
    return std::stol(text);
  if (std::complex<double> number; text[0] == '(' && std::istringstream(text) >> number)
    return number * number;
  return text;
}

void scan(const std::string &path, const std::function<void(Token)> &visit) {
  static const std::regex token(R"(\w+|\([-0-9.,]+\))");
  std::ifstream file(path);
  if (!file)
    throw std::runtime_error("cannot open " + path);
  for (std::string line; std::getline(file, line);)
    for (std::sregex_iterator at(line.begin(), line.end(), token), end; at != end; ++at)
      visit(classify(at->str()));
}

} // namespace

int main(int argc, char **argv) try {
  std::shared_ptr<Tally> tallies[] = {std::make_shared<MapTally<std::map<std::string, int>>>(),
                                      std::make_shared<MapTally<std::unordered_map<std::string, int>>>()};
  for (const std::string &path : std::set<std::string>(argv + 1, argv + argc))
    for (auto &tally : tallies)
      std::async(std::launch::async, scan, path, [tally](Token token) {
        if (auto *word = std::get_if<std::string>(&token))
          tally->add(*word);
      }).get();
  for (auto &tally : tallies)
    if (auto best = tally->commonest())
      std::cout << best->first << ' ' << best->second << '\n';
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
