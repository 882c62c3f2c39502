app(#{ command: ["jedit", "-noserver", "~/notes.txt"], start_timeout: 60 });

on_reset(|sandbox| {
    sandbox.copy("fixtures/notes.txt", "~/notes.txt");
    sandbox.write("~/.jedit/properties", "firstTime=false\ntip.show=false\n");
});

// These only report that there is no network, or run the typed text as code.
actions(|screen, actions| actions.without(`[name^="Plugin Manager"], [name^="Print"], menuitem[name="BeanShell"]`));

// jEdit catches most exceptions itself, and logs them.
oracle("logged-exception", |screen| {
    let logged = screen.stderr.capture(#"\[error\] .*?: (java\.(?:lang|util|nio\.charset)\.\w+Exception)(.*)(?:(?:\n.*)*? at (org\.gjt\S+)\()?"#);
    // An uncaught one is an `exception`, and one that the accessibility bridge has met is not jEdit's.
    if logged == () || screen.stderr.matches("Exception in thread|AtkUtil.invokeInSwing") { return; }
    fault(logged[1] + logged[2]).detail(screen.stderr).identified_by(logged[1] + logged[3])
});

must_flag("logged-exception", #{ stderr: "[AWT-EventQueue-0] [error] Buffer: java.nio.charset.UnsupportedCharsetException: 0" });
must_pass("logged-exception", #{ stderr: "[Worker] [error] BufferLoadRequest: java.io.FileNotFoundException: a.txt" });
must_pass("logged-exception", #{ stderr: #"
    [Thread-0] [error] Thread-0: java.lang.ArrayIndexOutOfBoundsException: Index 1 out of bounds for length 1
    [Thread-0] [error] Thread-0:  at org.GNOME.Accessibility.AtkUtil.invokeInSwing(AtkUtil.java:68)"# });
