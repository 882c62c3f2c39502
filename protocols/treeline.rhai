app(#{ command: ["treeline"] });
