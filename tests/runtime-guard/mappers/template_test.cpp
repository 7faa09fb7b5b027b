#include "weir/template.hpp"

#include <gumbo.h>

#include "tests/runtime-guard/mappers/support.hpp"
#include "weir/json.hpp"

namespace weir::test {
namespace {

const GumboNode& child(const GumboNode& node, unsigned index) {
  return *static_cast<const GumboNode*>(node.v.element.children.data[index]);
}

TEST(Template, AnyBytesArriveAsOneValueOrAreRefused) {
  const Template page(Template::html, "<p title='{{v}}' id=\"{{ v }}\">[{{v}}]</p>");
  const Template object(Template::json, R"({"a":{"b":{{v}}},"c":"[{{v}}]"})");
  for (const std::string& text : awkward_texts(1000)) {
    if (std::ranges::any_of(text, [](signed char byte) { return byte <= 0; }) && !page.render({text})) continue;
    const std::string bracketed = "[" + text + "]";
    ASSERT_EQ(nlohmann::json::parse(*object.render({text})), nlohmann::json({{"a", {{"b", text}}}, {"c", bracketed}}));
    const std::string html = *page.render({text});
    GumboOutput* parsed = gumbo_parse(html.c_str());
    const GumboNode& body = child(*parsed->root, 1);
    const GumboElement& paragraph = child(body, 0).v.element;
    EXPECT_EQ(std::tuple(body.v.element.children.length, paragraph.children.length, paragraph.attributes.length),
              std::tuple(1, 1, 2));
    // Gumbo replaces control characters, which browsers keep.
    if (std::ranges::none_of(text, [](char byte) { return std::iscntrl(byte & 0xFF) != 0; })) {
      EXPECT_EQ(child(child(body, 0), 0).v.text.text, bracketed);
      EXPECT_EQ(gumbo_get_attribute(&paragraph.attributes, "title")->value, text);
    }
    gumbo_destroy_output(&kGumboDefaultOptions, parsed);
  }
}

TEST(Template, RefusesHolesInUnsafePlaces) {
  for (const char* text : {"<script>{{v}}</script>",
                           "<SCRIPT>'</scripts>{{v}}'",
                           "<script><!--<script></script>{{v}}",
                           "<style>{{v}}",
                           "<!-- > {{v}} -->",
                           "<{{v}}>",
                           "<p {{v}}>",
                           "<p title={{v}}>",
                           "<p onclick='{{v}}'>",
                           "<p style='{{v}}'>",
                           "<p title='>' onload='{{v}}'>",
                           "<script src='{{v}}'>",
                           "<iframe srcdoc='{{v}}'>",
                           "<a href='javascript:{{v}}'>",
                           "<a href='java{{v}}'>",
                           "<a href='{{v}}:x'>",
                           "<a href='{{v}}{{w}}'>",
                           "<a href='https://{{v}}/'>",
                           "<svg><title><a onclick='{{v}}'>",
                           "{{#r}}<p title='{{/r}}{{v}}'>"}) {
    EXPECT_EQ(rule_on_declaring<Template>(Template::html, text), "unsafe-place") << text;
  }
  EXPECT_EQ(rule_on_declaring<Template>(Template::json, R"(["\{{v}}"])"), "unsafe-place");
  for (const char* text : {"={{v}}", "a,b;{{v}}", "\"a,{{v}},b\""}) {
    EXPECT_EQ(rule_on_declaring<Template>(Template::csv, text), "unsafe-place") << text;
  }
  const std::string head = "<!DOCTYPE html><style>p{a:b}</style><script>a<b</script><!-- ' --><title>";
  EXPECT_EQ(*Template(Template::html, head + "{{v}}</title>").render({"<"}), head + "&lt;</title>");
}

TEST(Template, EncodesLinks) {
  const Template link(Template::html, "<a href=\"{{url}}\">");
  EXPECT_EQ(*link.render({"https://a.test/?a=1&b=\" x"}), "<a href=\"https://a.test/?a=1&amp;b=%22%20x\">");
  for (const char* url : {"javascript:x", " JavaScript:x", "java\tscript:x", "data:text/html,x"}) {
    EXPECT_EQ(rule_of(link.render({url})), "scheme") << url;
  }
  EXPECT_EQ(*Template(Template::html, "<a href='/n/{{a}}?q={{a}}'>").render({"x/&"}),
            "<a href='/n/x%2F%26?q=x%2F%26'>");
}

TEST(Template, RepeatsSectionsAndNeverRendersTwice) {
  const Untrusted args =
      untrusted(nlohmann::json::parse(R"({"r": [{"a": "=1+\"", "b": -2}, {"a": "{{b}}", "b": "-3.5"}]})"));
  EXPECT_EQ(*Template(Template::csv, "a,b\n{{#r}}{{a}},{{b}}\n{{/r}}").render(args),
            "a,b\n\"'=1+\"\"\",-2\n\"{{b}}\",\"-3.5\"\n");
  EXPECT_EQ(*Template(Template::json, "[{{#r}}{{b}}{{/r}}]").render(args), "[-2,\"-3.5\"]");
  EXPECT_EQ(*Template(Template::html, "{{#r}}<li>{{b}}</li>{{/r}}").render(args), "<li>-2</li><li>-3.5</li>");
  EXPECT_EQ(*Template(Template::plain, "{{a}} {{b}}").render({"{{b}}", 1}), "{{b}} 1");
  EXPECT_EQ(rule_of(Template(Template::plain, "{{#r}}{{c}}{{/r}}").render(args)), "missing");
}

}  // namespace
}  // namespace weir::test
