//! Behaving well in a shell: completions, man pages, colour, pipes and interruption.

use crate::sandbox::Sandbox;
use crate::usage::helps;

#[test]
fn each_shells_completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = Sandbox::new().run(&format!("completions {shell}"));
        for word in ["export", "biome-blend", "fetch", "accept-eula"] {
            assert!(run.succeeds().stdout.contains(word), "{shell}: {word}");
        }
    }
    Sandbox::new().run("completions dos").fails(2, "bash");
}

#[test]
fn every_command_has_a_man_page() {
    let (sandbox, helps) = (Sandbox::new(), helps());
    sandbox.run("man --out-dir man1").succeeds();
    assert_eq!(sandbox.files("man1").names().len(), helps.len());
    for (command, _) in helps {
        let name = format!("blockbake {command}").trim().replace(' ', "-");
        let page = sandbox
            .run(&format!("man {command}"))
            .succeeds()
            .stdout
            .clone();
        assert!(
            page.contains(&format!(".TH {name} 1")) && page.contains(".SH EXAMPLES"),
            "{page}"
        );
        assert_eq!(
            page.trim_end().as_bytes(),
            sandbox.read(&format!("man1/{name}.1")).trim_ascii_end()
        );
    }
    sandbox.run("man exprot").fails(2, "did you mean `export`?");
}

#[test]
fn colour_is_for_those_who_ask_and_no_color_has_the_last_word() {
    let cases: [(&[&str], bool); 3] = [
        (&[], false),
        (&["CLICOLOR_FORCE"], true),
        (&["CLICOLOR_FORCE", "NO_COLOR"], false),
    ];
    for (variables, has_colour) in cases {
        for line in [
            "export --block demo:gear --assets starter -o out.obj",
            "check absent",
            "--help",
            "--nonsense",
        ] {
            let run = Sandbox::new().run_with(line, |command| {
                command.envs(variables.iter().map(|name| (name, "1")))
            });
            assert_eq!(
                (run.stdout + &run.stderr).contains('\x1b'),
                has_colour,
                "{variables:?} {line}"
            );
        }
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::new();
    sandbox
        .write("list.json", r#"[{"pos": [0, 0, 0], "block": "stone"}]"#)
        .write("pack/pack.mcmeta", "{}");
    let lines = [
        "--help",
        "completions bash",
        "man",
        "eval 1",
        "inspect list.json",
        "inspect list.json --json",
        "check pack --json",
        "assets list --json",
        "export list.json -o out.obj --report -",
    ];
    for line in lines {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = sandbox
            .command(line)
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(0), "{line}");
    }
}

#[test]
#[cfg(unix)]
fn an_interrupted_export_leaves_earlier_output_and_no_temporary_file() {
    let sandbox = Sandbox::new();
    // It takes minutes, so the signal always comes first.
    sandbox.write(
        "list.json",
        r#"[{"from": [0, 0, 0], "to": [4000, 0, 4000], "block": "stone"}]"#,
    );
    sandbox.write("out/big.glb", "earlier");
    for signal in ["INT", "TERM"] {
        let mut child = sandbox
            .command("export list.json --assets starter --no-merge -q -j 1 -o out/big.glb")
            .spawn()
            .unwrap();
        while std::fs::read_dir(sandbox.path("out")).unwrap().count() == 1 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let kill = format!("kill -s {signal} {}", child.id());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(sandbox.files("out").names(), ["big.glb"]);
        assert_eq!(sandbox.read("out/big.glb"), b"earlier");
    }
}
