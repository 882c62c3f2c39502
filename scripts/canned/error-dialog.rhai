//! `error-dialog` (high): a dialog shows an exception, an error number with a routine's name, or a
//! database error, in English, Spanish, German or French. One that rightly refuses input passes.

import "canned/stacks" as stacks;

let internal = stacks::internal_error();
let refusal = stacks::rightful_refusal();

oracle("error-dialog", |screen| {
    // A dialog with pages, trees or choices is a tool, and may well speak of errors.
    let texts = "dialog:not(:has(tablist, tree, table, combobox)) :is(label, listitem, textbox:not(:editable))";
    let shown = screen.grep(texts, internal);
    if shown.is_empty() { return; }
    let all = shown[0].window.find("label, listitem, textbox:not(:editable)").map(|part| part.text).join("\n");
    if all.matches(refusal) { return; }
    // With its stack it is told from another fault with the same words.
    let thrown = stacks::uncaught(screen, all + "\n");
    if !thrown.is_empty() { return fault(thrown[-1].message, shown[0], "high").detail(all).identified_by(thrown[-1].identity); }
    let lines = shown[0].text.split("\n").filter(|line| line.matches(internal) && !line.matches(#"^\s+|^Traceback"#));
    let message = if lines.is_empty() { shown[0].text } else { lines[0] };
    fault(message, shown[0], "high").detail(all).identified_by(screen.gist(message))
});

for text in [
    "ZeroDivisionError: division by zero",
    "java.lang.NullPointerException",
    "Error 91 in SaveOrder",
    "Error 3021 en la rutina Grabar_Asiento",
    "Run-time error '13': Type mismatch",
    "Unhandled exception has occurred in your application. If you click Continue, the application will ignore this error.",
    "Runtime Error! Program: shop.exe R6025 - pure virtual function call",
    "Debug Assertion Failed! Expression: vector subscript out of range",
    "Debug Error! abort() has been called",
    "This application has requested the Runtime to terminate it in an unusual way.",
    "Access violation at address 004521A3 in module 'shop.exe'.",
    "Se ha producido una excepción no controlada",
    "Interner Fehler",
    "Exception non gérée",
    "no such table: orders",
] {
    must_flag("error-dialog", `dialog "Shop"
        label "${text}"`);
}

for text in [
    "Errors: 0",
    "Please enter a name",
    "Error: the file could not be found",
    "FileNotFoundError: [Errno 2] No such file or directory",
    "Error 2 in line 14",
    "Error 5 in my_notes.txt",
    "El archivo no existe",
    "Part R6025 is out of stock",
] {
    must_pass("error-dialog", `alertdialog "Error"
        label "${text}"
        button "Report Error"`);
}

must_pass("error-dialog", #{ typed: ["KeyError: 1"], screen: `dialog
    label "Nothing is called KeyError: 1"` });
