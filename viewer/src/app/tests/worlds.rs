//! Worlds other than Life, which the viewer knows only by their descriptions.

use warplife_worlds::{KINDS, graph};

use super::*;

fn pick(user: &mut User, name: &str) {
    user.click(user.app.status.kind.name());
    user.click(name);
}

fn user_of(name: &str) -> User {
    let mut user = User::of(soup("T100,80"));
    pick(&mut user, name);
    user
}

#[test]
fn the_picker_leads_to_every_world_and_each_rewinds() {
    let mut user = User::of(soup("T64,64"));
    user.app.set_parameter("engine", "hashlife");
    for kind in KINDS.iter().rev() {
        pick(&mut user, kind.name());
        assert_eq!(user.app.title(), format!("{} - generation 0 - warplife", kind.name()));
        user.keys("Right");
        let figures = user.app.status.figures.clone();
        user.keys("Right Left");
        assert_eq!((user.figures().0, &user.app.status.figures), (1, &figures));
    }
}

#[test]
fn a_parameter_changes_the_running_world_or_says_its_range() {
    let mut user = user_of("noisy");
    user.type_in("Flip", "7");
    assert!(user.sees("from 0 to 1") && value(&user, "flip") == "0.0001");
    user.type_in("Flip", "1");
    user.keys("Right");
    assert!(user.sees("102,400"), "every cell has flipped");
    user.keys("N");
    assert_eq!((user.figures().0, value(&user, "flip")), (0, "1".into()));
}

#[test]
fn short_parameters_share_a_row() {
    let mut user = user_of("probabilistic");
    assert_eq!(user.place_of("B0").center().y.round(), user.place_of("B1").center().y.round());
    // The field that is typed in lies well to the right of the label.
    user.type_in("B0", "0.5");
    assert_eq!([value(&user, "b0"), value(&user, "b1")], ["0", "0.5"]);
}

#[test]
fn a_parameter_for_the_start_makes_a_new_world() {
    let mut user = user_of("graph");
    assert!(!user.sees("Width") && !user.sees("Grid"));
    user.keys("Right");
    user.type_in("Vertices", "0");
    assert!(user.sees("from 1 to 1,000,000,000") && user.figures().0 == 1);
    user.type_in("Vertices", "100");
    user.click("small-world");
    user.click("torus");
    assert_eq!((user.figures().0, user.app.status.space.grid.suffix()), (0, ":T10,10".into()));
}

#[test]
fn a_dropped_edge_list_becomes_the_graph() {
    let (mut user, folder) = (user_of("graph"), tempfile::tempdir().unwrap());
    let path = folder.path().join("path.txt");
    std::fs::write(&path, "a b\nb c\n").unwrap();
    user.app.intend(Intent::Replace(Source::File(path.clone())));
    user.send([]);
    std::fs::remove_file(path).unwrap();
    user.type_in("Alive", "100");
    assert_eq!(user.figures(), (0, 3));
}

#[test]
fn a_stroke_is_as_wide_as_the_world_needs() {
    let mut user = user_of("smoothlife");
    user.keys("Ctrl+N D");
    user.drag(Primary, &[user.point_at(0, 0)]);
    assert_eq!(user.figures(), (0, 149), "the cells within 7 of one");
}

#[test]
fn a_torus_keeps_its_shape_for_a_pattern_and_for_another_start() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blinker.rle");
    std::fs::write(&path, "3o!").unwrap();
    let mut user = User::of(graph::KIND.create(settings("T100,30")).unwrap());
    let seen = |user: &User| (user.figures().1, user.app.status.space.grid.suffix());

    user.app.intend(Intent::Replace(Source::File(path)));
    user.send([]);
    assert_eq!(seen(&user), (3, ":T100,30".into()));
    user.type_in("Start", "0,1");
    assert_eq!(seen(&user), (2, ":T100,30".into()));
    user.type_in("Vertices", "64");
    assert_eq!(seen(&user), (2, ":T8,8".into()));
}
