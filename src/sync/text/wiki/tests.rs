use pulldown_cmark::{Event, Options, Parser, Tag};

use super::read;
use crate::sync::text::to_markdown;

fn markdown(wiki: &str) -> String {
    to_markdown(&read(wiki).unwrap())
}

#[test]
fn text_effects() {
    for (wiki, expected) in [
        ("*bold* _soft_ -gone- +under+ {{a_b*}}", "**bold** _soft_ ~~gone~~ under `a_b*`"),
        ("-\"Old text\"- now \"New\"", "~~\"Old text\"~~ now \"New\""),
        ("-*both*-", "~~**both**~~"),
        ("un{-}real{-}ly a{-}\"b\"{-}c", "un~~real~~ly a<del>\"b\"</del>c"),
        ("a well-known e-mail, 3 - 5, -5 to -1, --dry-run--", "a well-known e-mail, 3 - 5, -5 to -1, --dry-run--"),
        ("snake_case_name 2 * 3 * 4", "snake_case_name 2 * 3 * 4"),
        ("a -> b <- c", "a -> b \\<- c"),
        ("-one\ntwo-", "-one  \ntwo-"),
        ("{color:#ff0000}red{color}\\\\ next", "red  \nnext"),
        ("\\*not bold\\* &#91;x&#93;", "\\*not bold\\* [x]"),
        ("{{/loans/{id}}} {{{}a-b{}}} /books/{code} /a/[id]", "`/loans/{id}` `a-b` /books/{code} /a/[id]"),
        (
            "[the *docs*|https://a.test/x] [https://a.test/-b-] [~ana]",
            "[the docs](https://a.test/x) https://a.test/-b- @ana",
        ),
        ("Hi! See !shot.png|thumbnail! Done!", "Hi! See (attachment: shot.png) Done!"),
        ("<script>x</script> [a|javascript://b] a < b", "\\<script>x\\</script> a a < b"),
    ] {
        assert_eq!(markdown(wiki), expected);
    }
}

#[test]
fn blocks() {
    for (wiki, expected) in [
        ("h2. Title\r\ntext\r\n----\r\nbq. said", "## Title\n\ntext\n\n***\n\n> said"),
        ("# one\n#* inner\n## deep\n# two\nmore", "1. one\n   - inner\n\n   1. deep\n2. two  \n   more"),
        ("* [x] done\n* [ ] open", "- [x] done\n- [ ] open"),
        ("* run {code:sh}a\n\n* b{code}\n* next", "- run\n\n  ```sh\n  a\n\n  * b\n  ```\n- next"),
        ("{panel:title=Note|bgColor=#fff}\n* a\n{panel}", "> **Note**\n>\n> - a"),
        (
            "||#||Link||\n|1|[a|https://a.test] \\| b|\n|-|* x\n* y|",
            "| # | Link |\n| --- | --- |\n| 1 | [a](https://a.test) \\| b |\n| - | - x<br>- y |",
        ),
        ("|a|b|\n\n|c|", "|  |  |\n| --- | --- |\n| a | b |\n\n|  |\n| --- |\n| c |"),
        ("a\n===\n> b\n\\# c", "a  \n\\===  \n\\> b  \n\\# c"),
    ] {
        assert_eq!(markdown(wiki), expected);
    }
}

#[test]
fn absurd_nesting_is_refused_or_flattened() {
    let stairs: String = (1..200).map(|depth| format!("{} a\n", "*".repeat(depth))).collect();
    assert!(read(&stairs).unwrap_err().to_string().contains("32 levels"));
    assert_eq!(markdown(&format!("{} a", "*".repeat(50_000))), "- a");
    for opener in ["{quote}{panel}", "{code:a}", "[", "{{", "|[", "bq. "] {
        assert!(markdown(&(opener.repeat(20_000) + " end")).contains("end"), "{opener}");
    }
}

/// Whatever surrounds them, words survive in order, and none becomes HTML or an image.
#[test]
fn random_markup_loses_no_word() {
    const PIECES: [&str; 44] = [
        "*",
        "_",
        "-",
        "+",
        "#",
        "|",
        "||",
        "\n",
        "\n",
        "\n\n",
        " ",
        " ",
        "{{",
        "}}",
        "{*}",
        "{-}",
        "{code}",
        "{noformat}",
        "{panel}",
        "{quote}",
        "{color}",
        "[",
        "]",
        "(",
        ")",
        "!",
        "\\",
        "\\\\",
        "h2. ",
        "bq. ",
        "\n* ",
        "\n## ",
        "----",
        "<b>",
        "`",
        "~",
        "&amp;",
        "é",
        "😀",
        "\"",
        ":",
        "1. ",
        "===",
        ">",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..20_000 {
        let (mut wiki, mut words) = (String::new(), Vec::new());
        for index in 0..random.usize(1..30) {
            if random.u8(..4) == 0 {
                words.push(format!("W{index}W"));
                wiki += words.last().unwrap();
            } else {
                wiki += PIECES[random.usize(..PIECES.len())];
            }
        }
        let written = markdown(&wiki);
        let mut shown = String::new();
        for event in Parser::new_ext(&written, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
            match event {
                Event::Text(text) | Event::Code(text) => shown += &text,
                Event::InlineHtml(tag) if ["<br>", "<del>", "</del>"].contains(&&*tag) => {}
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. } | Tag::Link { .. }) => {
                    panic!("{wiki:?} gave {event:?} in {written:?}")
                }
                _ => {}
            }
        }
        let mut rest = shown.as_str();
        for word in words {
            rest = rest.split_once(&word).unwrap_or_else(|| panic!("{wiki:?} lost {word} in {written:?}")).1;
        }
    }
}
