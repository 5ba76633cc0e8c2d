#include "vtable/request.hpp"

#include <algorithm>

#include "toolkit/text.hpp"
#include "vtable/invoke.hpp"

namespace ferry::core {
namespace {

constexpr size_t longest_request = 1024;

LayerRequest parse_layer(const std::string &text) {
  const size_t dot = text.find('.');
  LayerRequest layer{.name = text.substr(0, dot), .variant = {}};
  if (dot != std::string::npos) layer.variant = text.substr(dot + 1);
  if (layer.name.empty() || (dot != std::string::npos && layer.variant.empty())) {
    refuse("a name is missing. Write it like cuda, hip.rocm6, cuda+openacc or cuda,hip,host.");
  }
  if (layer.name == "cpu") layer.name = "host";
  if (layer.name == "rocm") layer.name = "hip";
  return layer;
}

StackRequest parse_stack(const std::string &text) {
  StackRequest stack;
  for (const std::string &piece : toolkit::split(text, '+')) {
    const LayerRequest layer = parse_layer(piece);
    if (layer.name == "auto" || layer.name == "host") {
      if (!stack.empty()) refuse("{0} can only start a stack. Write {0}+name.", layer.name);
      if (!layer.variant.empty()) refuse("{0} has no variants. Write {0} alone.", layer.name);
    }
    if (std::ranges::count(stack, layer.name, &LayerRequest::name) != 0) {
      refuse("{:?} stands twice in one stack. Name it once.", layer.name);
    }
    stack.push_back(layer);
  }
  return stack;
}

}  // namespace

std::vector<StackRequest> parse_request(std::string_view text) {
  if (text.size() > longest_request) {
    refuse("it has {} characters. Use at most {}.", text.size(), longest_request);
  }
  std::string plain = toolkit::lower_case(text);
  std::erase_if(plain, [](char c) { return toolkit::blanks.find(c) != std::string_view::npos; });
  std::vector<StackRequest> stacks;
  for (const std::string &piece : toolkit::split(plain, ',')) {
    if (!piece.empty()) stacks.push_back(parse_stack(piece));
  }
  if (stacks.empty()) refuse("it names no backend. Name one, or unset it.");
  return stacks;
}

}  // namespace ferry::core
