fn classify(n: i32, unused: bool) -> String {
    let kind;
    if n >= 1 && n <= 9 {
        kind = "digit";
    } else {
        if !(n >= 0) {
            kind = "negative";
        } else {
            kind = "other";
        }
    }
    let text = format!("{}: {}", n, format!("{}{}", "{", kind));
    return text;
}

fn is_small(n: Option<i32>) -> bool {
    match n {
        Some(x) if x < 3 => {
            return true;
        }
        _ => {
            return false;
        }
    }
    unreachable!()
}

fn is_outside(x: f64) -> bool {
    if x < 0.0 { return true; }
    if x == x.abs() { return false; } else { return true; }
}

fn drain(cell: &std::cell::RefCell<Vec<i32>>) {
    let mut steps = 0;
    {
        let mut items = cell.borrow_mut();
        (*items).push(7);
    }
    'outer: loop {
        if !((cell.borrow().len() as i32) > 0) {
            break 'outer;
        }
        let top = { let t = cell.borrow_mut().pop(); t };
        match top {
            Some(value) => {
                if value > 2 {
                    if (value % 2 == 1) == true {
                        (*cell.borrow_mut()).push(value - 2);
                    }
                }
                print!("{:>3}\n", value);
            }
            None => {}
        }
        steps = steps + 1;
        continue 'outer;
    }
    println!("{}", steps.to_string());
    return;
}

fn letters(text: &str) -> usize {
    let mut chars = Vec::from_iter(text.chars());
    let mut count: usize;
    count = 0;
    loop {
        let Some(c) = chars.pop() else { break };
        if c >= 'a' && c <= 'z' {
            count = count + 1;
        }
    }
    return count;
}

fn main() {
    for n in [-1, 0, 1, 9, 10] {
        { let text = classify(n, true); println!("{}", text); }
        { let small = is_small(Some(n)); println!("{} {}", small, !Some(n).filter(|x| { return *x > 0; }).is_some()); }
    }
    for i in 0..2 {
        println!("");
    }
    for x in [f64::NAN, 0.5, -1.0] {
        println!("{}", is_outside(x));
    }
    drain(&std::cell::RefCell::new(vec![4, 5]));
    println!("{}", letters("aBc1z"));
}
