//! Pipes and signals. Each test waits for an event, never for a time.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::scratch::Scratch;

/// Turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

fn start(scratch: &Scratch, arguments: &str) -> Child {
    let mut command = scratch.command(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn interrupt(scratch: &Scratch, child: &Child) {
    scratch.shell(&format!("kill -INT {}", child.id())).exits(0);
}

#[test]
fn a_program_that_writes_one_case_and_waits_gets_its_answer() {
    for (arguments, exchanges) in [
        ("batch tiles --format lengths", [("1234567.8\n", "1"), ("867254301\r", "31")]),
        ("batch tiles --format lengths", [("id,start\na,1234567.8\n", "1"), ("b,123456.78\n", "2")]),
        ("batch cups --pairs --format lengths", [("W*\n*W\n", "1"), ("W*B\nB*W\n", "3")]),
        ("batch maze --format lengths", [("A\n1 1 E 1 2\n0\n", "1"), ("B\n1 1 E 2 2\n0\n", "-1")]),
        ("judge nine-grid", [("12345678.\n123.46758\n", "3"), ("12345678.\n12345678.\n", "0")]),
        ("judge oil-deposits", [("1 3\n@*@\n", "2"), ("1 1\n*\n", "0")]),
    ] {
        let scratch = Scratch::new();
        let mut child = start(&scratch, arguments);
        let (output, (sender, answers)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        for (case, answer) in exchanges {
            child.stdin.as_ref().unwrap().write_all(case.as_bytes()).unwrap();
            assert_eq!(answers.recv_timeout(PATIENCE).as_deref(), Ok(answer), "{arguments}");
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_success() {
    let scratch = Scratch::new();
    scratch.generate_cases(20_000);
    for arguments in ["batch tiles cases.txt", "generate tiles --size 4x4 --count 1000000000"] {
        let mut child = start(&scratch, arguments);
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let done = child.wait_with_output().unwrap();
        assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()), "{arguments}");
    }
}

#[test]
fn an_interrupt_leaves_whole_records_in_a_stalled_pipe() {
    let scratch = Scratch::new();
    scratch.generate_cases(20_000);
    let mut child = start(&scratch, "batch tiles cases.txt --format jsonl");
    let (mut output, mut text) = (child.stdout.take().unwrap(), vec![0]);
    output.read_exact(&mut text).unwrap();
    interrupt(&scratch, &child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    output.read_to_end(&mut text).unwrap();
    assert!(text.ends_with(b"}\n"));
}

#[test]
fn a_run_that_is_killed_and_interrupted_resumes_to_the_same_file() {
    let scratch = Scratch::new();
    let cases = scratch.generate_cases(90);
    let batch = "batch tiles --canonical --format jsonl --output out --resume";
    for (given, is_killed) in [(30, true), (60, false)] {
        let mut child = start(&scratch, batch);
        // The input stays open, so the run cannot end by itself.
        let mut input = child.stdin.take().unwrap();
        input.write_all(cases.split_inclusive('\n').take(given).collect::<String>().as_bytes()).unwrap();
        let began = Instant::now();
        while !scratch.path("out").exists() || scratch.read("out").lines().count() < given {
            assert!(began.elapsed() < PATIENCE, "finished cases do not reach the file");
            thread::sleep(Duration::from_millis(5));
        }
        if is_killed {
            child.kill().unwrap();
        } else {
            interrupt(&scratch, &child);
        }
        assert_eq!(child.wait().unwrap().code(), (!is_killed).then_some(130));
        scratch.run("merge out").exits(2).says("unfinished");
    }
    scratch.feed(batch, &cases).exits(0);
    assert_eq!(scratch.read("out"), scratch.feed("batch tiles --canonical --format jsonl", cases).success());
}

#[test]
fn a_signal_ends_the_process_unless_it_was_ignored() {
    use std::os::unix::process::ExitStatusExt;
    for (trap, signals, last) in [("", "TERM", 15), ("trap '' HUP INT;", "HUP INT TERM", 15)] {
        let scratch = Scratch::new();
        let mut shell = scratch.program("sh");
        shell.args(["-c", &format!("{trap} exec '{}' batch tiles --format lengths", crate::scratch::BINARY)]);
        let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, mut output) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        for signal in signals.split(' ') {
            input.write_all(b"1234567.8\n").unwrap();
            assert_eq!(output.next().unwrap().unwrap(), "1");
            scratch.shell(&format!("kill -{signal} {}", child.id())).exits(0);
        }
        assert_eq!(child.wait().unwrap().signal(), Some(last));
    }
}
