//! Runs the testbed as its users do. It needs `Xvfb`, `xdotool` and Mesa.
#![cfg(target_os = "linux")]

mod desktop;

use desktop::{Desktop, Picture};
use std::process::Command;

/// The testbed, with no display.
fn testbed(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dolmen-testbed"));
    command.args(arguments.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

fn complaint(arguments: &str) -> String {
    let output = testbed(arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{arguments}");
    String::from_utf8(output.stderr).unwrap()
}

/// The middle of one of the `stack` scene's five cubes, counted from the top.
fn cube_in(picture: &Picture, from_top: usize, columns: std::ops::Range<usize>) -> (usize, usize) {
    let mut stack = picture.orange();
    stack.retain(|(x, _)| columns.contains(x));
    assert!(stack.len() > 3000, "the stack covers {} pixels", stack.len());
    let (top, bottom) = (stack[0].1, stack[stack.len() - 1].1);
    (stack.iter().map(|&(x, _)| x).sum::<usize>() / stack.len(), top + (bottom - top) * (2 * from_top + 1) / 10)
}

#[test]
fn the_mouse_drags_a_box_off_a_stack() {
    let mut desktop = Desktop::new("drag");
    desktop.open("--scene stack --size 1000x600");
    let before = desktop.look_until("half a second to pass", |sight| sight.figure(0, "step") > 30.0);
    assert!(before.figure(0, "top_moved_mm") < 20.0, "the stack should stand by itself");
    assert!(before.picture.colour_count() > 100, "the picture is blank");

    let (x, y) = cube_in(&before.picture, 0, 0..1000);
    desktop.send(&format!("mousemove {x} {y} mousedown 1 mousemove {x} {}", y - 70));
    desktop.look_until("the box to lift", |sight| sight.figure(0, "top_moved_mm") > 200.0);
    desktop.send(&format!("mousemove {} {}", x + 160, y - 70));
    let taken = desktop.look_until("the box to come off", |sight| sight.figure(0, "top_moved_mm") > 2000.0);
    let held = desktop.look_until("a second to pass", |sight| sight.figure(0, "step") > taken.figure(0, "step") + 60.0);
    assert!(held.picture.orange().iter().any(|&(at, row)| at.abs_diff(x + 160) < 5 && row.abs_diff(y - 70) < 10));

    // It was 4 m above the ground.
    desktop.send("mouseup 1");
    desktop.look_until("the box to fall and leave a lower stack", |sight| {
        sight.figure(0, "top_moved_mm") > 4000.0 && sight.picture.orange()[0].1 > y
    });
}

#[test]
fn keys_pause_step_shoot_and_restart_both_sides() {
    let mut desktop = Desktop::new("keys");
    desktop.open("--scene stack --solver auto,pgs --size 640x400 --no-panels");
    desktop.look();
    desktop.send("key p");
    let paused = desktop.look();
    assert_eq!(desktop.look().summaries, paused.summaries);
    desktop.send("key n");
    assert_eq!(desktop.look().figure(1, "step"), paused.figure(1, "step") + 1.0);

    let (x, y) = cube_in(&paused.picture, 0, 0..320);
    desktop.send(&format!("mousemove {x} {y} key b key p"));
    desktop.look_until("a hit on each side", |sight| (0..2).all(|side| sight.figure(side, "top_moved_mm") > 500.0));

    desktop.send("key p key r");
    let restarted = desktop.look().summaries.join("\n") + "\n";
    let fresh = testbed("--scene stack --solver auto,pgs --steps 0").output().unwrap();
    assert_eq!(restarted, String::from_utf8(fresh.stdout).unwrap());
}

#[test]
fn keys_steer_the_car_and_its_snapshot_opens_again() {
    let mut desktop = Desktop::new("car");
    desktop.open("--scene car --size 640x400 --no-panels");
    // Left alone, the car drives off by itself.
    desktop.send("key p key r keydown space key p");
    let parked = desktop.look_until("two seconds to pass", |sight| sight.figure(0, "step") > 120.0);
    assert!(parked.figure(0, "speed_m_s") < 0.1);
    desktop.send("keyup space keydown w");
    desktop.look_until("the car to drive", |sight| sight.figure(0, "speed_m_s") > 3.0);

    desktop.send("keyup w key p");
    let (sight, file) = (desktop.look(), desktop.save());
    let opened = testbed("--steps 0 --snapshot").arg(file).output().unwrap();
    let hash = sight.summaries[0].split_once("hash").unwrap().1;
    assert!(String::from_utf8_lossy(&opened.stdout).contains(hash), "{opened:?}");
}

#[test]
fn a_recording_plays_to_its_worlds_hash_and_says_when_it_does_not() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("stack.recording");
    let stage = dolmen_scenes::find("stack").unwrap().build(dolmen_scenes::Size::Full);
    let (top, mut world) = (stage.bodies[3], stage.world.record(Box::new(std::fs::File::create(&path).unwrap())));
    for step in 0..90 {
        world.edit().set_linear_velocity(top, dolmen::Vec3::X * (0.02 * step as f32)).unwrap();
        world.step(0.01).unwrap();
    }
    let hash = world.stop().0.hash();
    let play = |options| String::from_utf8(testbed(options).arg("--recording").arg(&path).output().unwrap().stdout);
    assert!(play("--steps 500").unwrap().contains(&format!("step 90  ended  hash {hash:016x}")));
    assert!(play("--steps 500 --solver pgs").unwrap().contains("diverged by step 16"));
    assert!(complaint("--recording Cargo.toml").contains("expected a dolmen recording"));
}

#[test]
fn a_script_gets_a_screenshot_of_the_step_that_it_asks_for() {
    let desktop = Desktop::new("script");
    let lowest_after = |steps: u32| {
        let arguments =
            format!("--scene chain --solver nncg --steps {steps} --size 300x200 --no-panels --screenshot a.png");
        let output = desktop.command(&arguments).output().unwrap();
        assert!(
            String::from_utf8_lossy(&output.stdout).starts_with(&format!("chain  nncg  step {steps} ")),
            "{output:?}"
        );
        let picture = Picture::read(&desktop.folder.join("a.png"));
        assert_eq!((picture.width, picture.pixels.len()), (300, 300 * 200));
        picture.orange().last().unwrap().1
    };
    assert!(lowest_after(50) > lowest_after(0) + 30, "the chain should have swung down");
}

#[test]
fn it_says_what_is_missing_or_wrong() {
    let without_display = complaint("--scene stack");
    assert!(without_display.contains("DISPLAY") && without_display.contains("xvfb-run"), "{without_display}");
    for (arguments, expected) in [
        ("--scene nothing", "--scene is nothing"),
        ("--scene tower:nan", "--scene is tower:nan"),
        ("--solver best", "fischer_newton"),
        ("--steps -1", "--steps is -1"),
        ("--size 0x0", "--size is 0x0"),
        ("--sheet a.png --size 4096x4096", "--size is 4096x4096, which makes a sheet"),
        ("--snapshot Cargo.toml", "cannot open Cargo.toml"),
        ("--step-length 0", "--step-length is 0"),
        ("--draw all", "contacts"),
        ("--colour", "--colour is unknown"),
    ] {
        assert!(complaint(arguments).contains(expected), "{arguments}");
    }
}
