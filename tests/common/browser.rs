//! A headless Chromium, driven over a pipe with the DevTools protocol.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, thread};

use serde_json::{Value, json};

/// Only a hung browser takes this long, however busy the machine.
const PATIENCE: Duration = Duration::from_secs(180);

/// Chromium reads commands from descriptor 3 and answers on 4. Its sandbox refuses to run as root.
const LAUNCH: &str = r#"
    if [ "$(id -u)" = 0 ]; then set -- "$@" --no-sandbox; fi
    exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

const FLAGS: [&str; 9] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
];

/// A browser with one tab.
pub struct Browser {
    process: Child,
    commands: ChildStdin,
    messages: Receiver<Value>,
    last_id: u64,
    session: Option<Value>,
    events: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// Starts the program that `CHROMIUM` names, or one on the path. If there is none, says that the
    /// test is skipped.
    pub fn launch() -> Option<Self> {
        let Some(program) = find_chromium().filter(|_| cfg!(unix)) else {
            super::skip("needs Unix, and chromium on the path or named by CHROMIUM");
            return None;
        };
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", LAUNCH]).arg(program).args(FLAGS);
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (commands, answers) = (process.stdin.take().unwrap(), process.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            let mut texts = BufReader::new(answers).split(0).map_while(Result::ok);
            texts.try_for_each(|text| sender.send(serde_json::from_slice(&text).ok()?).ok())
        });
        let mut browser = Self {
            process,
            commands,
            messages,
            last_id: 0,
            session: None,
            events: Vec::new(),
            _profile: profile,
        };
        browser.open_tab();
        Some(browser)
    }

    fn open_tab(&mut self) {
        let tab = self.call("Target.createTarget", json!({ "url": "about:blank" }));
        let tab = self.call("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true }));
        self.session = Some(tab["sessionId"].clone());
        for domain in ["Page", "Network", "Runtime"] {
            self.call(&format!("{domain}.enable"), json!({}));
        }
    }

    /// Loads a file, and forgets the requests and errors of the page before.
    pub fn open(&mut self, page: &Path) {
        self.events.clear();
        let url = format!("file://{}", page.canonicalize().unwrap().display());
        self.call("Page.navigate", json!({ "url": url }));
        while self.events("Page.loadEventFired").next().is_none() {
            let event = self.receive();
            self.events.push(event);
        }
    }

    /// Sets the width of the window, in CSS pixels.
    pub fn resize(&mut self, width: u32) {
        let metrics = json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// The value of a JavaScript expression in the page, or of the promise that it gives.
    pub fn eval(&mut self, expression: &str) -> Value {
        let request = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true, "userGesture": true });
        let answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].clone()
    }

    pub fn click(&mut self, selector: &str) {
        self.eval(&format!("document.querySelector(`{selector}`).click()"));
    }

    pub fn text_of(&mut self, selector: &str) -> String {
        self.eval(&format!("document.querySelector(`{selector}`).textContent")).as_str().unwrap().to_owned()
    }

    /// Returns once one more file has been saved.
    pub fn wait_for_download(&mut self) {
        let is_done = |event: &Value| {
            event["method"] == "Page.downloadProgress" && event["params"]["state"] == "completed"
        };
        while !self.events.iter().any(is_done) {
            let event = self.receive();
            self.events.push(event);
        }
        self.events.retain(|event| !is_done(event));
    }

    /// Returns once a JavaScript expression is true.
    pub fn wait_for(&mut self, condition: &str) {
        let most = PATIENCE.as_millis() / 2;
        self.eval(&format!(
            "new Promise((done, fail) => {{ setInterval(() => ({condition}) && done(), 20); setTimeout(fail, {most}); }})"
        ));
    }

    pub fn scrolls_sideways(&mut self) -> bool {
        self.eval("document.documentElement.scrollWidth > document.documentElement.clientWidth") == true
    }

    /// What the page asked for, other than itself and data that it holds.
    pub fn requests(&self) -> Vec<String> {
        let urls =
            self.events("Network.requestWillBeSent").filter_map(|event| event["request"]["url"].as_str());
        urls.skip(1).filter(|url| !url.starts_with("data:")).map(str::to_owned).collect()
    }

    /// The exceptions that the page's scripts did not catch.
    pub fn errors(&self) -> Vec<String> {
        self.events("Runtime.exceptionThrown").map(Value::to_string).collect()
    }

    /// The result of any command of the protocol.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        self.commands.write_all(format!("{command}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn receive(&self) -> Value {
        self.messages.recv_timeout(PATIENCE).expect("the browser stopped answering")
    }

    fn events(&self, name: &'static str) -> impl Iterator<Item = &Value> {
        self.events.iter().filter(move |event| event["method"] == name).map(|event| &event["params"])
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Asking first lets it end its own children; the pipe closes when it has gone.
        let _ = self.commands.write_all(b"{\"id\":0,\"method\":\"Browser.close\"}\0");
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn find_chromium() -> Option<PathBuf> {
    env::var_os("CHROMIUM").map(PathBuf::from).or_else(|| {
        let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH")?).collect();
        let names = ["chromium", "chromium-browser", "google-chrome"].into_iter();
        names.flat_map(|name| folders.iter().map(move |folder| folder.join(name))).find(|path| path.is_file())
    })
}
