use crate::dotnet::{Object, type_name_of};
use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

struct Account<T>(T);

trait Shape {}

fn held(account: &Rc<Account<i32>>) -> Object {
    let text = |account: &Rc<Account<i32>>| format!("#{}", account.0);
    Object::with(account.clone(), "Account", text, Rc::ptr_eq)
}

#[test]
fn boxes_are_equal_by_value_and_type() {
    assert_eq!(Object::new(1), Object::new(1));
    assert_ne!(Object::new(1), Object::new(2));
    assert_ne!(Object::new(1), Object::new(1_i64));
    assert_eq!(Object::new("a"), Object::new("a".to_string()));
    assert_eq!(Object::new(f64::NAN), Object::new(f64::NAN));
}

#[test]
fn equal_objects_are_one_key() {
    let account = Rc::new(Account(1));
    let make = |zero: f64| {
        [
            Object::new(zero),
            Object::new(7),
            held(&account),
            Object::blank(),
        ]
    };
    let keys: HashSet<_> = make(0.0).into_iter().chain(make(-0.0)).collect();
    assert_eq!(keys.len(), 5);
}

#[test]
fn identity_is_not_equality() {
    let (one, account, blank) = (Object::new(1), Rc::new(Account(1)), Object::blank());
    assert!(Object::same(&one, &Object::new(one.clone())));
    assert!(!Object::same(&one, &Object::new(1)));
    assert!(Object::same(&held(&account), &held(&account)));
    assert!(!Object::same(&held(&account), &held(&Rc::new(Account(1)))));
    assert!(Object::same(&blank, &blank.clone()));
}

#[test]
fn only_the_boxed_type_comes_back() {
    let boxed = Object::new(3);
    assert_eq!(
        (boxed.downcast::<i32>(), boxed.downcast::<i64>()),
        (Some(3), None)
    );
    assert!(boxed.is::<i32>() && boxed.is::<Object>() && !boxed.is::<String>());
    assert_eq!(boxed.downcast::<Object>(), Some(boxed));
}

#[test]
fn text_and_names_are_dotnets() {
    let all = [
        Object::new(true),
        Object::new(1e21),
        held(&Rc::new(Account(4))),
        Object::blank(),
    ];
    let shown = all.map(|each| format!("{} {each:>5}", each.type_name()));
    assert_eq!(
        shown,
        [
            "Boolean  True",
            "Double 1E+21",
            "Account    #4",
            "Object System.Object"
        ]
    );
    assert_eq!(
        type_name_of::<Option<Rc<RefCell<Account<String>>>>>(),
        "Account"
    );
    assert_eq!(type_name_of::<Box<dyn Shape + Send>>(), "Shape");
    assert_eq!(type_name_of::<Option<i32>>(), "Int32");
    assert_eq!(Object::new("a").type_name(), "String");
}
