// Needs `npm install node-red`.
app(#{ command: ["node-red", "--userDir", "~/flows", "--port", "8004"], url: "http://127.0.0.1:8004" });
