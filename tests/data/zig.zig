const P = extern struct { a: u64, b: u64, c: u8 };
extern fn take(p: P, x: i8) u16;
export fn give(p: *const P, x: i8) u16 { return take(p.*, x) + 1; }
