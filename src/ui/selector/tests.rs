use super::*;

const OUTLINE: &str = r#"
    window "Shop"
      toolbar
        button "Save As" #save
        button "Save" :disabled
      label "Total:" = "Total: 3/4"
      textbox "Name"
    alertdialog "Sure?"
      button "OK""#;

fn names(selector: &str) -> Vec<String> {
    let screen = Screen::from_outline(OUTLINE).unwrap();
    let found = selector.parse::<Selector>().unwrap().find(&screen, None);
    found.into_iter().map(|id| screen[id].name.clone()).collect()
}

fn error(selector: &str) -> String {
    selector.parse::<Selector>().unwrap_err().to_string()
}

#[test]
fn attributes_match_as_in_css_and_by_regex() {
    assert_eq!(names(r#"button[name="Save"]"#), ["Save"]);
    assert_eq!(names("[name^='save' i]"), ["Save As", "Save"]);
    assert_eq!(names("[name$=As], [name~=OK]"), ["Save As", "OK"]);
    assert_eq!(names(r"[text=/\d\/\d$/]"), ["Total:"]);
    assert_eq!(names("#save"), ["Save As"]);
}

#[test]
fn combinators_follow_the_tree() {
    assert_eq!(names("window button"), ["Save As", "Save"]);
    assert_eq!(names(":root > button"), ["OK"]);
    assert_eq!(names("label + *"), ["Name"]);
    assert_eq!(names("toolbar ~ *"), ["Total:", "Name"]);
}

#[test]
fn classes_look_at_traits_and_surroundings() {
    assert_eq!(names("button:enabled:not(dialog *)"), ["Save As"]);
    assert_eq!(names(":root:has(> toolbar > :disabled)"), ["Shop"]);
    assert_eq!(names("toolbar > :nth-child(2), window > :last-child:empty"), ["Save", "Name"]);
    assert_eq!(names("button:usable"), ["OK"]);
}

#[test]
fn a_search_below_a_widget_stays_below_it() {
    let screen = Screen::from_outline(OUTLINE).unwrap();
    for selector in ["button", "toolbar > button"] {
        assert_eq!(selector.parse::<Selector>().unwrap().find(&screen, Some(0)), [2, 3]);
    }
}

#[test]
fn a_mistake_is_placed_and_explained() {
    assert_eq!(
        error("dialog buton"),
        "bad selector, at character 8: unknown role `buton`; did you mean `button`?"
    );
    assert!(error("button[nam=x]").ends_with("unknown attribute `nam`; did you mean `name`?"));
    assert!(error("button:enabld").ends_with("did you mean `enabled`?"));
    assert!(error(r#"[name="x]"#).ends_with("the closing \" is missing"));
    assert!(error("button >").contains("expected a role"));
    assert!(error(&":not(".repeat(100_000)).ends_with("nested more than 16 deep"));
}

#[test]
fn a_suggested_selector_finds_just_its_widget() {
    let outline = format!(
        "{OUTLINE}\n      button \"Save\"\n      button\n      button\n      label \"a \\\"b\\\" \\\\\\nc\""
    );
    let screen = Screen::from_outline(&outline).unwrap();
    for id in screen.ids() {
        let suggestion = Selector::suggest(&screen, id);
        assert_eq!(suggestion.parse::<Selector>().unwrap().find(&screen, None), [id], "{suggestion}");
    }
    assert_eq!(Selector::suggest(&screen, 3), r#"toolbar button[name="Save"]"#);
}
