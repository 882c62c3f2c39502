//! Between the names of keys and the codes of Windows.

use windows::Win32::UI::Input::KeyboardAndMouse::*;

use crate::ui::{Chord, Modifier};

/// With whether it is an extended key, and not its twin on the number pad.
const NAMED: [(&str, VIRTUAL_KEY, bool); 18] = [
    ("enter", VK_RETURN, false),
    ("escape", VK_ESCAPE, false),
    ("tab", VK_TAB, false),
    ("space", VK_SPACE, false),
    ("backspace", VK_BACK, false),
    ("delete", VK_DELETE, true),
    ("insert", VK_INSERT, true),
    ("home", VK_HOME, true),
    ("end", VK_END, true),
    ("pageup", VK_PRIOR, true),
    ("pagedown", VK_NEXT, true),
    ("left", VK_LEFT, true),
    ("right", VK_RIGHT, true),
    ("up", VK_UP, true),
    ("down", VK_DOWN, true),
    ("menu", VK_APPS, true),
    ("plus", VK_ADD, false),
    ("slash", VK_DIVIDE, true),
];
/// The code for either side, and those for the left and the right.
const MODIFIERS: [(Modifier, [VIRTUAL_KEY; 3]); 4] = [
    (Modifier::Shift, [VK_SHIFT, VK_LSHIFT, VK_RSHIFT]),
    (Modifier::Ctrl, [VK_CONTROL, VK_LCONTROL, VK_RCONTROL]),
    (Modifier::Alt, [VK_MENU, VK_LMENU, VK_RMENU]),
    (Modifier::Super, [VK_LWIN, VK_LWIN, VK_RWIN]),
];

pub(super) fn code_of(modifier: Modifier) -> VIRTUAL_KEY {
    MODIFIERS.iter().find(|(own, _)| *own == modifier).expect("all are listed").1[0]
}

pub(super) fn modifier_of(code: VIRTUAL_KEY) -> Option<Modifier> {
    MODIFIERS.iter().find(|(_, codes)| codes.contains(&code)).map(|(modifier, _)| *modifier)
}

pub(super) fn is_extended(code: VIRTUAL_KEY) -> bool {
    NAMED.iter().any(|&(_, own, is_extended)| own == code && is_extended)
}

/// The keys to press, in order. `None` if the layout has no such key.
pub(super) fn codes_of(chord: &Chord) -> Option<Vec<VIRTUAL_KEY>> {
    let mut held = chord.modifiers.clone();
    let function = chord.key.strip_prefix('f').and_then(|number| number.parse::<u16>().ok());
    let key = match (NAMED.iter().find(|(name, ..)| *name == chord.key), function, chord.key.as_bytes()[0]) {
        (Some(&(_, code, _)), ..) => code,
        (_, Some(number), _) => VIRTUAL_KEY(VK_F1.0 + number - 1),
        // These have the same code in every layout, also in one that types other letters.
        (.., letter) if letter.is_ascii_alphanumeric() => VIRTUAL_KEY(letter.to_ascii_uppercase().into()),
        (.., sign) => {
            // SAFETY: it takes no pointer.
            let [code, shifts] = u16::try_from(unsafe { VkKeyScanW(sign.into()) }).ok()?.to_le_bytes();
            held.extend((0..3).filter(|bit| shifts >> bit & 1 == 1).map(|bit| MODIFIERS[bit].0));
            VIRTUAL_KEY(code.into())
        }
    };
    Some(held.into_iter().map(code_of).chain([key]).collect())
}

pub(super) fn chord_of(code: VIRTUAL_KEY, held: &[Modifier]) -> Option<Chord> {
    let key = match NAMED.iter().find(|(_, own, _)| *own == code) {
        Some((name, ..)) => (*name).to_owned(),
        None if (VK_F1.0..=VK_F12.0).contains(&code.0) => format!("f{}", code.0 - VK_F1.0 + 1),
        // SAFETY: it takes no pointer.
        None => char::from_u32(unsafe { MapVirtualKeyW(code.0.into(), MAPVK_VK_TO_CHAR) })?.to_string(),
    };
    (held.iter().map(|modifier| format!("{modifier}+")).collect::<String>() + key.as_str()).parse().ok()
}

/// Whether Windows itself would take it, whichever window has the keyboard.
pub(super) fn is_for_windows(chord: &Chord) -> bool {
    let holds = |modifier| chord.modifiers.contains(&modifier);
    holds(Modifier::Super)
        || holds(Modifier::Alt) && matches!(&*chord.key, "tab" | "escape" | "delete")
        || holds(Modifier::Ctrl) && chord.key == "escape"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_named_key_comes_back_under_its_name() {
        for name in crate::ui::NAMED_KEYS.into_iter().chain(["s", "7"]) {
            let chord: Chord = format!("ctrl+{name}").parse().unwrap();
            let [held, key] = codes_of(&chord).unwrap()[..] else { panic!("{chord}") };
            assert_eq!(chord_of(key, &[modifier_of(held).unwrap()]), Some(chord));
        }
    }
}
