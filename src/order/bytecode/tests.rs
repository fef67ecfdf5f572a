use std::io::{Cursor, Write};

use proptest::{collection::vec, prelude::*, sample::Index};
use zip::{ZipWriter, write::SimpleFileOptions};

use super::*;
use crate::order::graph::Kind::{Association, Composition, Dependency, Inheritance};

const SHOP: &[u8] = include_bytes!("../../../tests/bytecode/shop.jar");

type Files = Vec<(String, Vec<u8>)>;

fn shop_files() -> Files {
    let budget = &mut Budget::for_upload(SHOP.len());
    let files = unpack::class_files(SHOP, ThirdParty::Skip, budget, &mut Notes::default()).unwrap();
    files.into_iter().map(|file| (file.path(), file.bytes)).collect()
}

fn shop_class(name: &str) -> Vec<u8> {
    shop_files().into_iter().find(|(path, _)| *path == format!("shop/{name}.class")).unwrap().1
}

fn zip(files: impl IntoIterator<Item = (impl AsRef<str>, Vec<u8>)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn shop_graph() -> Graph<'static> {
    read(SHOP, &[]).unwrap().graph
}

#[test]
fn the_shop_is_counted_by_the_rule() {
    let Extraction { graph, notes } = read(SHOP, &[]).unwrap();
    let classes = [
        "Cart",
        "Customer",
        "Discount",
        "Entity",
        "Item",
        "Order",
        "billing.Invoice",
        "billing.Tax",
    ];
    assert_eq!(graph.classes, classes.map(|class| format!("shop.{class}")));
    let short = "shop.".len()..;
    let dependencies: Vec<_> = (graph.dependencies.iter())
        .map(|d| (&d.from[short.clone()], &d.to[short.clone()], d.kind, d.attributes, d.methods))
        .collect();
    let expected = [
        ("Cart", "Item", Association, 0, 1),
        ("Customer", "Discount", Association, 0, 0),
        ("Customer", "Entity", Inheritance, 0, 1),
        ("Customer", "Order", Association, 0, 1),
        ("Entity", "Customer", Dependency, 0, 0),
        ("Entity", "Order", Dependency, 0, 0),
        ("Order", "Cart", Composition, 0, 3),
        ("Order", "Customer", Association, 1, 0),
        ("Order", "Entity", Inheritance, 0, 1),
        ("billing.Invoice", "Order", Dependency, 0, 1),
        ("billing.Invoice", "billing.Tax", Dependency, 1, 0),
    ];
    assert_eq!(dependencies, expected);
    assert_eq!(
        notes,
        [
            "Left out declarations of modules and packages, which are not classes: `module-info.class`."
        ]
    );
}

#[test]
fn packages_match_by_whole_names() {
    let billing = read(SHOP, &["shop.billing"]).unwrap();
    assert_eq!(billing.graph.classes, ["shop.billing.Invoice", "shop.billing.Tax"]);
    assert_eq!(billing.graph.dependencies.len(), 1);
    assert_eq!(billing.notes[0], "Left out packages that were not asked for: `shop`.");
    assert_eq!(read(SHOP, &["shop"]).unwrap().graph, shop_graph());
    let error = read(SHOP, &["shop.bill"]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "no class is in `shop.bill`: the archive has `shop`, `shop.billing`"
    );
}

#[test]
fn libraries_and_launchers_are_read_only_for_named_packages() {
    for root in ["WEB-INF", "BOOT-INF"] {
        let application = zip([
            (format!("{root}/classes/shop/Cart.class"), shop_class("Cart")),
            (format!("{root}/lib/shop.jar"), SHOP.to_vec()),
            ("shop/Item.class".to_owned(), shop_class("Item")),
        ]);
        let own = read(&application, &[]).unwrap();
        assert_eq!(own.graph.classes, ["shop.Cart"]);
        assert!(
            own.notes[0].ends_with(&format!("`shop/Item.class`, `{root}/lib/shop.jar`.")),
            "{:?}",
            own.notes
        );
        assert_eq!(read(&application, &["shop"]).unwrap().graph, shop_graph());
    }
}

#[test]
fn repeats_variants_and_metadata_do_not_count() {
    let upload = zip([
        ("a.jar", SHOP.to_vec()),
        ("old/Cart.class", shop_class("Cart")),
        ("META-INF/versions/21/shop/Cart.class", Vec::new()),
        ("__MACOSX/old/._Cart.class", Vec::new()),
    ]);
    let extraction = read(&upload, &[]).unwrap();
    assert_eq!(extraction.graph, shop_graph());
    assert_eq!(extraction.notes[0], "Left out later copies of a class: `shop.Cart`.");
    assert!(extraction.notes[1].contains("other Java releases"));
}

#[test]
fn archives_are_opened_three_deep() {
    let wrap = |inner| zip([("Item.class", shop_class("Item")), ("inner.jar", inner)]);
    let deepest = wrap(wrap(wrap(SHOP.to_vec())));
    assert_eq!(read(&deepest, &[]).unwrap().graph, shop_graph());
    let too_deep = read(&wrap(deepest), &[]).unwrap();
    assert_eq!(too_deep.graph.classes, ["shop.Item"]);
    assert_eq!(too_deep.notes[1], "Left out archives that are nested too deeply: `inner.jar`.");
}

#[test]
fn a_nested_class_without_its_outer_class_stands_alone() {
    let upload = zip([("a.class", shop_class("Order$Receipt")), ("b.class", shop_class("Item"))]);
    assert_eq!(read(&upload, &[]).unwrap().graph.classes, ["shop.Item", "shop.Order$Receipt"]);
}

#[test]
fn newer_releases_are_read() {
    for release in [25, 27, 40] {
        let mut files = shop_files();
        for (_, bytes) in &mut files {
            // The minor version marks preview features.
            bytes[4..8].copy_from_slice(&[0xFF, 0xFF, 0, 44 + release]);
        }
        assert_eq!(read(&zip(files), &[]).unwrap().graph, shop_graph());
    }
}

#[test]
fn a_launch_script_may_come_first() {
    let executable = [b"#!/bin/sh\nexit 0\n", SHOP].concat();
    assert!(is_archive(SHOP) && is_archive(&executable));
    assert!(!is_archive(b"#!/bin/sh\n") && !is_archive(b"{}"));
    assert_eq!(read(&executable, &[]).unwrap().graph, shop_graph());
}

#[test]
fn bad_uploads_are_named() {
    let damaged =
        zip([("lib/a.jar", zip([("shop/Cart.class", shop_class("Cart")[..40].to_vec())]))]);
    let message = read(&damaged, &[]).unwrap_err().to_string();
    assert_eq!(message, "the class file `lib/a.jar!/shop/Cart.class` is damaged: it is cut short");
    assert_eq!(read(&zip([("Cart.java", Vec::new())]), &[]).unwrap_err().code(), "no_classes");
    assert_eq!(read(&SHOP[..100], &[]).unwrap_err().code(), "unreadable_file");
}

#[test]
fn damaged_class_files_are_read_or_refused() {
    let files = shop_files();
    proptest!(crate::seeded(2000), |(file: Index, cut: Index, edits in vec(any::<(Index, u8)>(), 1..5))| {
        let mut bytes = file.get(&files).1.clone();
        prop_assert_eq!(Class::parse(&bytes[..cut.index(bytes.len())]).err(), Some(Damage::CutShort));
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Ok(class) = Class::parse(&bytes) {
            let graph = count::graph(&[class], &mut Budget::for_upload(0)).unwrap();
            prop_assert_eq!((graph.classes.len(), graph.dependencies.len()), (1, 0));
        }
    });
}
