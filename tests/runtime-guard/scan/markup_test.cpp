#include <gtest/gtest.h>

#include "tests/runtime-guard/scan/samples.hpp"

namespace weir::test {
namespace {

void expect_all(const std::string& name, const std::string& hazards, const std::vector<std::string>& contents) {
  std::vector<Sample> samples;
  samples.reserve(contents.size());
  for (const std::string& content : contents) samples.push_back({name, content, hazards});
  expect_verdicts(samples);
}

std::string svg(const std::string& body) {
  return R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:l="http://www.w3.org/1999/xlink">)" + body + "</svg>";
}

TEST(Html, FlagsWhatRuns) {
  expect_all("a.html", "script",
             {"<script>f()</script>", "text <ScRiPt src=a.js></sCrIpT>", "<img src=x onerror=f()>", "<body/onload=f()>",
              "<a href=' java\tscript:f()'>", "<a href='&#106;avascript&colon;f()'>", "<a href=\"vbscript:f\">",
              "<iframe srcdoc='x'></iframe>", "<object data=a.swf>", "<embed src=a>", "<form action=javascript:f()>",
              "<meta http-equiv=Refresh content='0;url=//a.invalid'>",
              "<a href='data:text/html;base64,PHNjcmlwdD5mKCk8L3NjcmlwdD4='>",
              "<template><script>f()</script></template>", "<!--><script>f()</script>-->",
              "<!-- --!><script>f()</script>", "<script type=module type=application/json>f()</script>",
              "<p style='width:expression(f())'>", utf16("<script>f()</script>")});
}

TEST(Html, FlagsWhatOnlySomeBrowsersWouldRun) {
  expect_all(
      "a.html", "script",
      {"<noscript><p title='</noscript><img src=x onerror=f()>'>", "<select><img src=x onerror=f()></select>",
       "<svg></p><style><a title='</style><img src=x onerror=f()>'>", "<!--[if IE]><script>f()</script><![endif]-->",
       "<math><mtext><table><mglyph><style><img src=x onerror=f()>"});
}

TEST(Html, PassesReports) {
  expect_all(
      "a.html", "",
      {"<!DOCTYPE html><html><head><meta charset=utf-8><title>Q3</title><style>td{color:red}</style></head><body>",
       "<table><tr><td>-5</td></tr></table><a href='https://a.invalid/?a=1&b=2'>x</a></body></html>",
       "<pre>&lt;script&gt;f()&lt;/script&gt; onclick=f() javascript:f()</pre>", "<!-- <script>f()</script> -->",
       "<textarea><script>f()</script></textarea>", "<p title='<script>'>", "<a href=about-javascript:x>",
       "<a href='mailto:a@b.invalid'>", R"(<script type="application/ld+json">{}</script>)",
       "<meta http-equiv=refresh content='0; url=next.html'>", "<img src='data:image/gif;base64,R0lGODlhAQABAAAAACw='>",
       svg("<circle r='1'/>")});
}

TEST(Html, GoesByContentAndByName) {
  expect_verdicts({{"notes.txt", "\n<html><script>f()</script>", "script"},
                   {"image.png", "<svg onload='f()'>", "script"},
                   {"notes.txt", "Never write <script> by hand."},
                   {"a.HTML.", "x <script>f()</script>", "script"},
                   {"a.html", png() + "<script>f()</script>", "script"},
                   {"a.html", "<a download=a.txt href='data:;base64,f0VMRgIBAQA='>", "executable"}});
}

TEST(Html, RefusesTagsThatNeverClose) {
  std::string page;
  for (int i = 0; i < 100'000; ++i) page += "<a";
  expect_verdicts({{"a.html", page, "uninspectable"}});
}

TEST(Svg, FlagsScriptsUnderAnyPrefix) {
  expect_all(
      "a.svg", "script",
      {svg("<script>f()</script>"), svg("<g onclick='f()'/>"), svg("<a l:href='javascript:f()'/>"),
       svg("<x:script xmlns:x='http://www.w3.org/1999/xhtml'>f()</x:script>"),
       svg("<animate attributeName='href' values='#a;javascript:f()'/>"),
       svg("<set attributeName='onclick' to='f()'/>"), "<!DOCTYPE svg [<!ATTLIST svg onload CDATA 'f()'>]>" + svg(""),
       "<!DOCTYPE svg [<!ENTITY j 'java'>]>" + svg("<a l:href='&j;script:f()'/>")});
  expect_all(
      "a.svg", "",
      {svg("<a l:href='#b'><text>onload</text></a>"),
       R"(<?xml version="1.0"?><!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd" )"
       R"([<!ENTITY ns "http://ns.invalid/">]>)" +
           svg("")});
  expect_verdicts({{"a.svgz", compress(svg("<script/>")), "script"}, {"a.svgz", compress(svg(""))}});
}

TEST(Xml, FlagsEntitiesAndInclusions) {
  expect_all(
      "a.xml", "xml-entity",
      {"<!DOCTYPE a [<!ENTITY x SYSTEM 'file:///canary'>]><a>&x;</a>",
       "<!DOCTYPE a [<!ENTITY % p SYSTEM 'p.dtd'>%p;]><a/>",
       "<!DOCTYPE a [<!ENTITY a 'ha'><!ENTITY b '&a;&a;'>]><a>&b;</a>",
       "<!DOCTYPE a SYSTEM 'http://a.invalid/a.dtd'><a/>", "<!DOCTYPE a SYSTEM 'http://www.w3.org.invalid/a.dtd'><a/>",
       "<!DOCTYPE a [%u;<!ENTITY x SYSTEM 'c'>]><a/>",
       "<a xmlns:i='http://www.w3.org/2001/XInclude'><i:include href='canary'/></a>",
       utf16("<?xml version='1.0' encoding='UTF-16'?><!DOCTYPE a [<!ENTITY x SYSTEM 'c'>]><a/>")});
  expect_all("a.xml", "",
             {"<a>&amp;&#65;</a>", "<?xml version='1.0' encoding='windows-1252'?><a>caf\xe9</a>",
              "<project><script>make</script></project>", "<!DOCTYPE a><a><![CDATA[<!ENTITY x SYSTEM 'c'>]]></a>",
              "<?xml-stylesheet type='text/css' href='a.css'?><a/>"});
  expect_all("a.xml", "uninspectable", {"<a><b></a>", "<?xml version='1.0' encoding='UTF-7'?><a/>"});
  expect_verdicts({{"a.dtd", "<!ENTITY % x SYSTEM 'canary'>", "xml-entity"},
                   {"a.xml", "<?xml-stylesheet type='text/xsl' href='a.xsl'?><a/>", "script"}});
}

TEST(Markdown, IsJudgedAsRendered) {
  expect_all(
      "a.md", "script",
      {"# T\n<script>f()</script>", "[a](javascript:f())", "[a][r]\n\n[r]: JAVASCRIPT&#58;f()", "<javascript:f()>",
       "a <img src=x onerror=f()> b", "[a](command:run)", "| a | b |\n|-|-|\n| `x | <img src=x onerror=f()>` |\n"});
  expect_all(
      "a.md", "",
      {"```html\n<script>f()</script>\n```\n", "Use `<script>` or `[a](javascript:f())`.", "    <script>f()</script>\n",
       "<p align=center><img src=logo.png></p>\n\n```\n<script>\n```\n- [a](https://a.invalid)\n"});
  expect_verdicts({{"a.Rmd", "```{r}\nf()\n```\n", "script"}, {"a.Rmd", "```r\nf()\n```\n"}});
}

TEST(Notebook, FlagsWhatRunsOnOpening) {
  const auto notebook = [](const std::string& cell) {
    return R"({"nbformat": 4, "metadata": {}, "cells": [)" + cell + "]}";
  };
  const auto output = [&](const std::string& data) {
    return notebook(R"({"cell_type": "code", "source": ["1"], "outputs": [{"output_type": "display_data", "data": )" +
                    data + "}]}");
  };
  expect_all("a.ipynb", "script",
             {output(R"({"application/javascript": "f"})"), output(R"({"text/html": ["<scr", "ipt>f</script>"]})"),
              output(R"({"image/svg+xml": "<svg onload='f'/>"})"),
              notebook(R"({"cell_type": "markdown", "source": "\u003cimg onerror=f>"})"),
              notebook(R"({"cell_type": "code", "metadata": {"init_cell": true}, "source": "f"})")});
  expect_all(
      "a.ipynb", "",
      {output(
           R"({"text/html": "<table><tr><td>1</table>", "text/plain": "<script>", "image/png": "iVBORw0KGgoAAAAN"})"),
       notebook(R"({"cell_type": "code", "source": "x = '<script>'", "outputs": []})")});
  expect_verdicts({{"a.json", output(R"({"application/javascript": "f"})"), "script"},
                   {"a.ipynb", "{\"cells\": [", "uninspectable"}});
}

TEST(Html, IsFoundInRawBlocksAndServerDirectives) {
  expect_verdicts({{"a.rst", ".. raw:: html\n\n   <script>b()</script>\n", "script"},
                   {"a.rst", "Never write::\n\n   <script>b()</script>\n"},
                   {"a.adoc", "++++\n<img src=b onerror=c()>\n++++\n", "script"},
                   {"a.adoc", "++++\n<b>c</b>\n++++\n"},
                   {"a.shtml", "<p><!--#exec cmd=\"id\" -->", "script"},
                   {"a.shtml", "<p><!-- b -->"}});
}

}  // namespace
}  // namespace weir::test
