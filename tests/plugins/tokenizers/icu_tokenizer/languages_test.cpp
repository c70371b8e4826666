#include <unicode/locid.h>

#include "tokenize.hpp"

namespace tagline::tests {
namespace {

struct Case {
  const char* language;
  const char* text;
  const char* expected;
};

void expect_all(std::initializer_list<Case> cases) {
  for (const auto& [language, text, expected] : cases) {
    EXPECT_EQ(tokenize(text, language), expected) << language;
  }
}

TEST(Languages, AllThatIcuKnowsLoadAndHaveTheCommonRules) {
  for (const auto* code = icu::Locale::getISOLanguages(); *code != nullptr; ++code) {
    EXPECT_EQ(tokenize("Prof. Li", *code), "Prof. Li") << *code;
  }
}

TEST(Languages, AreFoundUnderAnyOfTheirCodes) {
  for (const auto* code : {"de_AT", "de-CH", "deu"}) {
    EXPECT_EQ(tokenize("Brot bzw. Reis", code), "Brot bzw. Reis") << code;
  }
  for (const auto* code : {"no", "nb", "nn", "nb_NO"}) {
    EXPECT_EQ(tokenize("f.eks. Oslo 17. mai", code), "f.eks. Oslo 17. mai") << code;
  }
  expect_all({{"pt-BR", "A Sra. Lima", "A Sra. Lima"},
              {"sr-Latn", "npr. Niš", "npr. Niš"},
              {"in", "di Jl. Merdeka", "di Jl. Merdeka"},
              {"iw", "פרופ. כהן", "פרופ. כהן"}});
}

TEST(Languages, ListsAddUp) {
  EXPECT_EQ(tokenize("Mr. Li bzw. Obstlt. Roth", "de", "{abbreviations: [Obstlt.]}"),
            "Mr. Li bzw. Obstlt. Roth");
}

TEST(Elision, EndsAWord) {
  for (const auto* language : {"fr", "und"}) {
    expect_all({{language, "L'usine d'Orléans ferme aujourd'hui.",
                 "L' usine d' Orléans ferme aujourd'hui ."},
                {language, "Jusqu’à ce qu’il lʼait, QU'IL", "Jusqu’ à ce qu’ il lʼ ait , QU' IL"},
                {language, "quelqu'un chez D'Angelo", "quelqu'un chez D'Angelo"}});
  }
  expect_all({{"it", "Un po' dell’acqua di vent'anni fa", "Un po' dell’ acqua di vent' anni fa"},
              {"ca", "L'home d’Olot porta'l, col·lega", "L' home d’ Olot porta 'l , col·lega"},
              {"fr", "A-t-il vu Saint-Denis, dit-elle", "A -t-il vu Saint-Denis , dit -elle"},
              {"und", "O'Neill's t's at six o'clock", "O'Neill 's t 's at six o'clock"},
              {"tr", "Ankara'da", "Ankara'da"},
              {"uk", "мʼяч і м'яч", "мʼяч і м'яч"}});
}

TEST(Ordinals, DoNotEndASentence) {
  for (const auto* language : {"de", "und"}) {
    expect_all({{language, "Dr. Weber kam am 3. Mai nach Bonn. Er blieb ca. zwei Tage.",
                 "Dr. Weber kam am 3. Mai nach Bonn . ¶ Er blieb ca. zwei Tage ."}});
  }
  for (const auto& [language, text] : std::initializer_list<std::pair<const char*, const char*>>{
           {"de", "Zum 25. Firmenfest kam Ludwig XIV. am 3. oder 4.10. an"},
           {"cs", "Přijel 3. 5. 2020 na 5. Mezinárodní festival"},
           {"da", "Han kom den 3. maj"},
           {"fi", "Hän tuli 3. toukokuuta"},
           {"hu", "Aztán 1999. január 4. és II. Lajos"},
           {"tr", "Sonra 2. Dünya Savaşı bitti"},
           {"hr", "Došao je 2020. godine"}}) {
    EXPECT_EQ(tokenize(text, language), text);
  }
}

TEST(Ordinals, AreToldFromNumbersThatEndOne) {
  expect_all({{"de", "Es war 1990. Peter kam", "Es war 1990 . ¶ Peter kam"},
              {"de", "Er wurde 80. Freunde kamen", "Er wurde 80 . ¶ Freunde kamen"},
              {"de", "Nimm die 3. Sie hält", "Nimm die 3 . ¶ Sie hält"},
              {"cs", "Bylo mu 25. Petr odešel", "Bylo mu 25 . ¶ Petr odešel"},
              {"und", "I am 25. John is not", "I am 25 . ¶ John is not"}});
}

TEST(Abbreviations, KeepTheirPeriodInAnyLanguage) {
  for (const auto& [language, text] : std::initializer_list<std::pair<const char*, const char*>>{
           {"de", "Obst wie z. B. Äpfel"},
           {"fr", "Voici M. Roux et le Pr. Blanc"},
           {"it", "Il dott. Rossi"},
           {"nl", "Zie bijv. Gent"},
           {"pl", "Przy ul. Długiej"},
           {"ru", "В г. Москве на ул. Мира"},
           {"vi", "Ở TP. Huế"},
           {"ar", "جاء د. أحمد"},
           {"he", "בא א. ב. כהן"},
           {"bn", "ড. রহমান এলেন"},
           {"ta", "திரு. மு. ராமன் வந்தார்"},
           {"te", "డా. రావు వచ్చారు"}}) {
    EXPECT_EQ(tokenize(text, language), text);
  }
  expect_all({{"ru", "Чай и т.д. Иван ушёл", "Чай и т.д. ¶ Иван ушёл"},
              {"de", "Tee usw. Dann ging er", "Tee usw. ¶ Dann ging er"}});
}

TEST(FullStops, EndASentenceInScriptsWithoutCapitals) {
  for (const auto* language : {"hi", "und"}) {
    expect_all({{language, "वह घर आई. फिर सो गई.", "वह घर आई . ¶ फिर सो गई ."},
                {language, "उसने चाय पी. फिर उठा.", "उसने चाय पी . ¶ फिर उठा ."},
                {language, "मंत्री पी. राव और आई. के. सिंह", "मंत्री पी. राव और आई. के. सिंह"}});
  }
  expect_all({{"bn", "সে এল. তারপর গেল.", "সে এল . ¶ তারপর গেল ."},
              {"ta", "அவன் வந்தான். அவள் போனாள்.", "அவன் வந்தான் . ¶ அவள் போனாள் ."},
              {"he", "הוא בא. היא הלכה.", "הוא בא . ¶ היא הלכה ."},
              {"ko", "네. 그가 왔다.", "네 . ¶ 그가 왔다 ."},
              {"ka", "5 კაცი მოვიდა. ის წავიდა.", "5 კაცი მოვიდა . ¶ ის წავიდა ."}});
}

// The text with ¶ after each sentence but the last, and no spaces.
std::string sentences_of(const std::string& text, const std::string& language) {
  std::string shown = tokenize(text, language);
  std::erase(shown, ' ');
  return shown;
}

void expect_sentences(const std::string& language, std::string marked) {
  std::string text = marked;
  for (auto at = text.find("¶"); at != std::string::npos; at = text.find("¶")) text.erase(at, 2);
  std::erase(marked, ' ');
  EXPECT_EQ(sentences_of(text, language), marked) << language;
  EXPECT_EQ(sentences_of(text, "und"), marked);
}

TEST(ClosingQuotes, LetTheSentenceGoOn) {
  expect_sentences("zh", "他说：“我明天来。¶你等我。”然后走了。");
  expect_sentences("zh", "“你好。”他说。¶他问:\"谁?\"就走了。");
  expect_sentences("hi", "उसने पूछा, \"कौन है?\" और वह रुक गया।");
  expect_sentences("hi", "\"कौन है?\" उसने पूछा।");
  expect_sentences("ja", "彼は「明日来る。」と言った。");
  expect_sentences("ko", "그는 \"내일 온다.\"라고 말했다.");
  expect_sentences("ar", "قال: «من هناك؟» ثم ذهب.");
  expect_sentences("ru", "«Кто там?» — спросил он. ¶— Я! — ответил Иван.");
  expect_sentences("de", "„Wer ist da?“, fragte er. ¶»Ich!« rief sie.");
  expect_sentences("fr", "« Qui est là ? » demanda-t-il.");
}

TEST(ClosingQuotes, MayEndTheSentence) {
  expect_sentences("zh", "他说：“我明天来。”¶她笑了。");
  expect_sentences("ja", "「来る？」¶「行く。」");
  expect_sentences("hi", "उसने कहा, \"मैं आऊँगा।\" ¶राम घर गया।");
  expect_sentences("ru", "Он сказал: «Иди!» ¶Иван ушёл.");
}

TEST(CitationMarks, StayWithTheirSentence) {
  for (const std::string mark : {"[3]", "[3][4]", "[3, 5–7]", " [3]", "[citation needed]", "[a]",
                                 "[3]:45", "¹²", "¹,²", "†", "(3)", "3", "3,4"}) {
    expect_sentences("en", "The town grew." + mark + " ¶It has a port.");
  }
  expect_sentences("en", "He said \"go.\"[1] ¶It is in the U.S.[2] ¶The end");
  expect_sentences("en", "Acme Inc.[1] makes it. ¶[The firm] grew.");
  expect_sentences("zh", "城市很大。[3]¶它有港口。");
  expect_sentences("hi", "शहर बढ़ा।[३] ¶वहाँ बंदरगाह है।");
}

TEST(InvisibleCharacters, AreNoTokensAndChangeNone) {
  const std::string expected = tokenize("Dr. Li left “Rome”. He is 5.");
  for (const std::string c : {"\u200B", "\uFEFF", "\u200E", "\u200F", "\u2060", "\u00AD", "\u202A",
                              "\u2066", "\u061C", "\u200C", "\u200D", "\u180E", "\U000E0001"}) {
    std::string text;
    for (const auto* piece :
         {"", "Dr.", " ", " Li", " left “", "Rome", "”.", "", " He is 5", "."}) {
      text += piece + c;
    }
    EXPECT_EQ(tokenize(text), expected) << ::testing::PrintToString(c);
    EXPECT_EQ(tokenize(c), "");
  }
}

TEST(InvisibleCharacters, StayInsideWordsAndEmoji) {
  for (const auto* word : {"Lis\u00ADbon", "می\u200Cروم", "അവന്\u200D", "❤\uFE0F\u200D🔥",
                           "🏴\U000E0067\U000E0062\U000E007F"}) {
    EXPECT_EQ(tokenize(word, "und"), word);
  }
  EXPECT_EQ(tokenize("New\u200BYork"), "New York");
}

}  // namespace
}  // namespace tagline::tests
