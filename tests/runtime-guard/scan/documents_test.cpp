#include <gtest/gtest.h>

#include "tests/runtime-guard/scan/samples.hpp"

namespace weir::test {
namespace {

using namespace std::string_literals;

void expect_cells(const std::string& hazards, const std::vector<std::string>& cells) {
  std::vector<Sample> samples;
  for (const std::string& cell : cells) {
    samples.push_back({"a.csv", "a,b\n1," + cell + "\n", hazards});
    samples.push_back({"a.csv", "\xef\xbb\xbf" + cell + ";b\r\n1;2\r\n3;4\r\n", hazards});
    samples.push_back({"a.tsv", utf16("a\tb\r" + cell + "\t2"), hazards});
  }
  expect_verdicts(samples);
}

TEST(Delimited, FlagsFormulas) {
  expect_cells("formula", {"=1+1", "=A1", "\"=SUM(A1,B1)\"", " =1+1", "+SUM(A1:A2)", "-1+1", "+A1", "-A1*2", "@SUM(1)",
                           "\"\n=1+1\"", "-2+ABS(1)"});
  expect_cells("formula macro",
               {"=cmd|' /c rem'!A0", "-2+3+cmd|' /c rem'!A0", "\"=HYPERLINK(\"\"http://a.invalid\"\")\"",
                "+ webservice (A1)", "=[1]Sheet1!A1", "+'C:\\a\\[b.xls]c'!A1"});
}

TEST(Delimited, PassesOrdinaryValues) {
  expect_cells("", {"-5",
                    "-1.5e+10",
                    "\"-1,234.50\"",
                    "-$5",
                    "-12%",
                    "+1 (555) 010-0199",
                    "+44 20 7946 0000",
                    "+1-555-010-0199 x12",
                    "+49(0)30/123456",
                    "-",
                    "--",
                    "=",
                    "=====",
                    "@alice",
                    "a@b.invalid",
                    "- first point (of two)",
                    "--verbose",
                    "-inf",
                    "\"=\"\"007\"\"\"",
                    "a=b",
                    "-05:00",
                    "+/- 3",
                    "-5 dB (approx)",
                    "\"a, =b\"",
                    "=> next",
                    "- turn the image (left)",
                    "- a | b is done!"});
}

TEST(Delimited, ReadsItAsAnySpreadsheetMight) {
  expect_verdicts({{"a.csv", "a,b\n1,2\n3,x;=SUM(A1)\n", "formula"},
                   {"a.csv", "a,b\n1,2\n3,\"x;=cmd|a!A0\"\n", "formula macro"},
                   {"a.csv", "sep=:\na:=1+1\n", "formula"},
                   {"a.csv", "a,b\n1,＝1+1\n", "formula"},
                   {"a.csv", "=1+1", "formula"},
                   {"a.csv", "a;b\n-1,5;+2,5\n"},
                   {"a.csv", utf16("a,b\n-1,2\n").substr(2)},
                   {"a.xls", "a\tb\n1\t=1+1\n", "formula"},
                   {"export.txt", "a,b\n1,=SUM(A1)\n", "formula"},
                   {"notes.txt", "Title\n=====\n- a, b\n- c, d\n"},
                   {"a.csv.gz", compress("a\n=1+1\n"), "formula"}});
}

std::string sheet(const std::string& cell) {
  return R"(<x:worksheet xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><x:sheetData><x:row><x:c r="A1">)" +
         cell + "</x:c></x:row></x:sheetData></x:worksheet>";
}

std::string relationship(const std::string& type, const std::string& target, const std::string& mode = "External") {
  return pack(
      {{"word/_rels/a.rels", R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">)"
                             "<Relationship Type='http://t/" +
                                 type + "' Target='" + target + "' TargetMode='" + mode + "'/></Relationships>"}});
}

std::string word(const std::string& body) {
  return pack(
      {{"word/document.xml",
        R"(<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main">)" + body + "</document>"}});
}

std::string open_document(const std::string& body) {
  return pack({{"content.xml", R"(<a xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0" )"
                               R"(xmlns:s="urn:oasis:names:tc:opendocument:xmlns:script:1.0">)" +
                                   body + "</a>"}});
}

TEST(Office, FlagsFormulas) {
  expect_verdicts({{"a.xlsx", pack({{"xl/s.xml", sheet("<x:f>SUM(B1:B2)</x:f>")}}), "formula"},
                   {"a.dat", pack({{"any.name", sheet("<x:f>WEB&#83;ERVICE(B1)</x:f>")}}), "formula macro"},
                   {"a.xlsx", pack({{"xl/s.xml", sheet("<x:is><x:t>=1+1</x:t></x:is>")}})},
                   {"a.ods", open_document("<t:table-cell t:formula='of:=[.A1]+1'/>"), "formula"},
                   {"a.ods", open_document("<t:table-cell t:formula='of:=DDE(1;2;3)'/>"), "formula macro"},
                   {"a.ods", open_document("<t:table-cell>=1+1</t:table-cell>")}});
}

TEST(Office, FlagsMacrosAndOutsideContent) {
  const std::string compound = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0"s;
  expect_verdicts({{"a.docx", pack({{"word/x.bin", compound + utf16("_VBA_PROJECT")}}), "macro uninspectable"},
                   {"a.xlsm", pack({{"xl/vbaProject.bin", "inert"}}), "macro"},
                   {"a.xls", compound, "uninspectable"},
                   {"a.docx", relationship("vbaProject", "x.bin", "Internal"), "macro"},
                   {"a.docx", relationship("attachedTemplate", "https://a.invalid/t.dotm"), "macro"},
                   {"a.docx", relationship("attachedTemplate", "Normal.dotm")},
                   {"a.docx", relationship("hyperlink", "https://a.invalid/")},
                   {"a.docx", relationship("hyperlink", "ms-msdt:x"), "script"},
                   {"a.xlsb", relationship("worksheet", "s.bin", "Internal"), "uninspectable"},
                   {"a.docx", word("<instrText>DD</instrText><r/><instrText>EAUTO a b</instrText>"), "macro"},
                   {"a.docx", word("<instrText> PAGE </instrText><t>DDEAUTO</t>")},
                   {"a.odt", open_document("<s:event-listener/>"), "macro"},
                   {"a.doc", R"({\rtf1{\object{\*\objdata 00}}})", "macro"},
                   {"a.rtf", R"({\rtf1 Hello})"}});
}

/// A one-page document. `objects` are numbered from 4.
std::string pdf(const std::string& catalog, const std::string& page = "", std::vector<std::string> objects = {}) {
  objects.insert(objects.begin(),
                 {"<</Type/Catalog/Pages 2 0 R" + catalog + ">>", "<</Type/Pages/Kids[3 0 R]/Count 1>>",
                  "<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]" + page + ">>"});
  const std::string size = std::to_string(objects.size() + 1);
  std::string body = "%PDF-1.7\n";
  std::string table = "xref\n0 " + size + "\n0000000000 65535 f \n";
  for (std::size_t i = 0; i < objects.size(); ++i) {
    table += std::to_string(10'000'000'000 + body.size()).substr(1) + " 00000 n \n";
    body += std::to_string(i + 1) + " 0 obj\n" + objects[i] + "\nendobj\n";
  }
  return body + table + "trailer<</Size " + size + "/Root 1 0 R>>\nstartxref\n" + std::to_string(body.size()) +
         "\n%%EOF\n";
}

std::string stream(const std::string& content) {
  return "<</Length " + std::to_string(content.size()) + ">>stream\n" + content + "\nendstream";
}

TEST(Pdf, FlagsActions) {
  const auto link = [](const std::string& action) { return pdf("", "/Annots[<</Subtype/Link/A<<" + action + ">>>>]"); };
  const auto attached = [](const std::string& name, const std::string& content) {
    return pdf("/AF[<</F(" + name + ")/EF<</F 4 0 R>>>>]", "", {stream(content)});
  };
  expect_verdicts(
      {{"a.pdf", pdf("/OpenAction<</S/JavaScript/JS(f)>>"), "pdf-action"},
       {"a.pdf", pdf("/OpenAction 4 0 R", "", {"<</S 5 0 R>>", "/L#61unch"}), "pdf-action"},
       {"a.txt", "junk\n" + pdf("/OpenAction<</S/JavaScript/JS(f)>>"), "pdf-action"},
       {"a.pdf", pdf("/OpenAction<</S/URI/URI(https://a.invalid)>>"), "pdf-action"},
       {"a.pdf", pdf("/AcroForm<</XFA[]>>"), "pdf-action"},
       {"a.pdf", link("/S/SubmitForm"), "pdf-action"},
       {"a.pdf", link("/S/URI/URI(javascript:f)"), "pdf-action"},
       {"a.pdf", link("/S/GoToR/F(//a.invalid/b.pdf)"), "pdf-action"},
       {"a.pdf", attached("b.csv", "=1+1"), "formula"},
       {"a.pdf", attached("b.csv", "-1")},
       {"a.pdf", link("/S/URI/URI(https://a.invalid)")},
       {"a.pdf", pdf("/OpenAction[3 0 R/Fit]", "/Contents 4 0 R", {stream("BT (/JavaScript /Launch) Tj ET")})},
       {"a.pdf", replaced(pdf(""), "startxref\n", "startxref\n9")},
       {"a.pdf", "%PDF-1.7\ncut short", "uninspectable"},
       {"a.c", "const char* magic = \"%PDF-\";\n"}});
}

}  // namespace
}  // namespace weir::test
