//! Traits, iterators, unwinding, futures, atomics and assembly.

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering};
use std::task::{Context, Poll, Waker};

static COUNT: AtomicU32 = AtomicU32::new(1);
thread_local!(static DEPTH: u8 = const { 3 });

enum Token {
    Number(f32),
    Wide(u8, u128),
    Word(String),
}

fn weigh(token: &Token) -> f64 {
    match token {
        Token::Number(value) => f64::from(value.max(0.1).min(9.5)).atan2(2.0),
        Token::Wide(shift, value) => (value >> shift) as f64,
        Token::Word(word) => word.len().cmp(&3) as i8 as f64,
    }
}

async fn double(value: u32) -> u32 {
    value.saturating_mul(2) + COUNT.fetch_add(1, Ordering::SeqCst)
}

fn main() {
    let tokens = [Token::Number(1.5), Token::Wide(90, 1 << 100), Token::Word("four".into())];
    let weigher: Box<dyn Fn(&Token) -> f64> = black_box(Box::new(weigh));
    let weight: f64 = black_box(&tokens).iter().map(weigher).sum();
    let mut hidden = black_box(&[7u32; 40][..]).iter().fold(0, |sum, n| sum ^ n.rotate_left(sum));
    unsafe { std::arch::asm!("/* {0:e} */", inout(reg) hidden) };
    let poll = std::pin::pin!(double(hidden)).poll(&mut Context::from_waker(Waker::noop()));
    let caught = std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(1))).is_err();
    println!("{weight:.3} {} {caught} {}", poll == Poll::Pending, DEPTH.with(|depth| *depth));
}
