//! What `-o` writes, and where.

use std::fs::{self, File};
use std::io::BufReader;

use crate::sandbox::{GLIDER, Sandbox};

/// The picture as rows of `.` for the darkest colour and `#` for any other.
fn picture(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    sandbox.run(&format!("run {flags} -o out.png")).success();
    let file = BufReader::new(File::open(sandbox.path("out.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    let symbol = |pixel: &[u8]| if pixel[1] < 0x20 { '.' } else { '#' };
    bytes.chunks(info.line_size).map(|row| row.chunks(3).map(symbol).collect()).collect()
}

#[test]
fn a_picture_shows_the_whole_torus_or_a_region_at_a_scale() {
    let sandbox = Sandbox::new();
    sandbox.write("glider.rle", GLIDER);
    let show = |flags| picture(&sandbox, &format!("glider.rle --size 7x5 -g 0{flags}"));
    assert_eq!(show(""), [".......", "...#...", "....#..", "..###..", "......."]);
    assert_eq!(show(" --region -1,-1,3,1 --scale 2"), ["..##..", "..##.."]);
    assert_eq!(show(" --scale 1/2"), [".#..", ".##.", "...."]);
    assert_eq!(show(" --region -9,1,12,1"), ["........###."]);
}

#[test]
fn a_huge_torus_is_scaled_down_and_a_lone_glider_stays_visible() {
    let sandbox = Sandbox::new();
    sandbox.write("glider.rle", GLIDER);
    let rows = picture(&sandbox, "glider.rle --size 40000x1000 -g 0");
    assert_eq!((rows[0].len(), rows.len()), (2500, 63));
    assert_eq!(rows[31].find('#'), Some(1249));
}

#[test]
fn a_failed_run_leaves_an_older_file_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("old.rle", "old");
    sandbox.run("run missing.rle -g 1 -o old.rle").failure();
    assert_eq!(
        (sandbox.read("old.rle"), sandbox.file_names()),
        ("old".into(), vec!["old.rle".into()])
    );
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::process::{Command, Stdio};

    use super::*;

    const SOUP: &str = "run --size 40 --seed 1 -g 1";

    #[test]
    fn new_files_get_ordinary_permissions_and_old_ones_keep_theirs() {
        let sandbox = Sandbox::new();
        let mode = |name| fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777;
        sandbox.write("ordinary", "");
        sandbox.run(&format!("{SOUP} -o out.rle")).success();
        assert_eq!(mode("out.rle"), mode("ordinary"));

        fs::set_permissions(sandbox.path("out.rle"), fs::Permissions::from_mode(0o640)).unwrap();
        sandbox.run(&format!("{SOUP} -o out.rle")).success();
        assert_eq!(mode("out.rle"), 0o640);
    }

    #[test]
    fn a_link_is_written_through_even_if_its_target_is_missing() {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.path("links")).unwrap();
        symlink("../target.rle", sandbox.path("links/link.rle")).unwrap();
        for size in ["--size 8", "--size 9"] {
            sandbox.run(&format!("run {size} --seed 1 -g 1 -o links/link.rle")).success();
            assert!(sandbox.path("links/link.rle").is_symlink());
            assert_eq!(
                sandbox.read("target.rle"),
                sandbox.stdout(&format!("run {size} --seed 1 -g 1 -o -"))
            );
        }
    }

    #[test]
    fn a_link_to_an_open_descriptor_adds_to_its_file() {
        let sandbox = Sandbox::new();
        for descriptor in ["stdout", "stderr"] {
            symlink(format!("/dev/{descriptor}"), sandbox.path(descriptor)).unwrap();
            sandbox.write("log", "precious\n");
            let log = || File::options().append(true).open(sandbox.path("log")).unwrap();
            let mut command = sandbox.command(&format!("{SOUP} -o {descriptor}"));
            match descriptor {
                "stdout" => command.stdout(log()).stderr(Stdio::null()),
                _ => command.stderr(log()).stdout(Stdio::null()),
            };
            assert!(command.status().unwrap().success());
            assert_eq!(
                sandbox.read("log"),
                format!("precious\n{}", sandbox.stdout(&format!("{SOUP} -o -")))
            );
        }
        sandbox.assert_error(&format!("{SOUP} -o stdout --json"), 2, &["--json"]);
    }

    #[test]
    fn a_pipe_is_written_through() {
        let sandbox = Sandbox::new();
        assert!(Command::new("mkfifo").arg(sandbox.path("pipe")).status().unwrap().success());
        let mut writer =
            sandbox.command(&format!("{SOUP} -o pipe")).stdout(Stdio::null()).spawn().unwrap();
        assert_eq!(sandbox.read("pipe"), sandbox.stdout(&format!("{SOUP} -o -")));
        assert!(writer.wait().unwrap().success());
        assert!(fs::metadata(sandbox.path("pipe")).unwrap().file_type().is_fifo());
    }

    #[test]
    fn a_closed_pipe_ends_quietly() {
        for format in ["rle", "png"] {
            let sandbox = Sandbox::new();
            let mut command = sandbox.command(&format!("run -g 0 -o - --format {format}"));
            let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
            drop(child.stdout.take());
            let output = child.wait_with_output().unwrap();
            assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{format}");
        }
    }
}
