app(#{ command: ["soffice", "--calc", "--norestore", "--nologo"], start_timeout: 60 });
