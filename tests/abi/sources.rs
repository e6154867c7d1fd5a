//! C and Rust sources that declare the same functions, written from one description.
//!
//! A type is a name such as `u8` or `f32`, a vector such as `f32x4`, a struct `{ a b }`, or one
//! with a word before it: `union{`, `packed{`, `align16{`. A field may be an array, `u8*3`.

use std::fmt::Write;

/// Our name, C's and Rust's.
const NAMED_TYPES: &[(&str, &str, &str)] = &[
    ("void", "void", "()"),
    ("never", "_Noreturn void", "!"),
    ("bool", "_Bool", "bool"),
    ("i8", "signed char", "i8"),
    ("u8", "unsigned char", "u8"),
    ("i16", "short", "i16"),
    ("u16", "unsigned short", "u16"),
    ("i32", "int", "i32"),
    ("u32", "unsigned", "u32"),
    ("i64", "long long", "i64"),
    ("u64", "unsigned long long", "u64"),
    ("i128", "__int128", "i128"),
    ("usize", "__SIZE_TYPE__", "usize"),
    ("ptr", "void *", "*mut u8"),
    ("f16", "_Float16", "f16"),
    ("f32", "float", "f32"),
    ("f64", "double", "f64"),
    ("f128", "Quad", "f128"),
    ("enum", "enum E", "E"),
    ("signed_enum", "enum S", "S"),
    // What bindings write where the two languages have no type in common.
    ("byte_enum", "unsigned char", "ByteEnum"),
    ("char", "unsigned", "char"),
    ("address", "void *", "usize"),
    ("reference", "const int *", "&'static i32"),
    ("optional", "const int *", "Option<&'static i32>"),
    ("newtype_i8", "signed char", "Newtype<i8>"),
    ("newtype_f32", "float", "Newtype<f32>"),
    ("uninit_i64", "long long", "MaybeUninit<i64>"),
    ("cf32", "_Complex float", "Complex<f32>"),
    ("cf64", "_Complex double", "Complex<f64>"),
    ("bit_fields", "struct BitFields", "BitFields"),
    ("tagged", "struct Tagged", "Tagged"),
    ("open_ended", "struct OpenEnded", "OpenEnded"),
];

const C_PRELUDE: &str = "
enum E { E0, E1 };
enum S { S0 = -1, S1 };
struct BitFields { unsigned a : 3, b : 2; };
struct Tagged { unsigned char tag; union { float a; int b; }; };
struct OpenEnded { short length; int items[0]; };
#if __x86_64__ && __linux__
typedef __float128 Quad;
#else
typedef long double Quad;
#endif
";

/// With these few items rustc needs no library, so any target will do.
const RUST_PRELUDE: &str = r#"
#![feature(no_core, lang_items, auto_traits, repr_simd, simd_ffi, f16, f128)]
#![feature(transparent_unions)]
#![no_core]
#![allow(warnings)]
#[lang = "pointee_sized"] pub trait PointeeSized {}
#[lang = "meta_sized"] pub trait MetaSized: PointeeSized {}
#[lang = "sized"] pub trait Sized: MetaSized {}
#[lang = "copy"] pub trait Copy {}
#[lang = "freeze"] pub unsafe auto trait Freeze {}
#[lang = "drop_in_place"] unsafe fn drop_in_place<T>(_: *mut T) {}
impl<T: Copy, const N: usize> Copy for [T; N] {}
macro_rules! copy { ($($t:ty),*) => { $(impl Copy for $t {})* } }
copy!(bool, i8, u8, i16, u16, i32, u32, i64, u64, i128, usize, *mut u8, f16, f32, f64, f128);
#[repr(C)] pub enum E { A, B }
#[repr(C)] pub enum S { A = 0xffff_ffff_u32 as i32 as isize, B }
#[repr(u8)] pub enum ByteEnum { A, B }
pub enum Option<T> { None, Some(T) }
#[repr(transparent)] pub struct Newtype<T>(T);
#[repr(transparent)] pub union MaybeUninit<T: Copy> { uninit: [u8; 0], value: T }
#[repr(C)] pub struct Complex<T>(T, T);
#[repr(C)] pub struct BitFields([u32; 0], [u8; 1], [u8; 3]);
#[repr(C, u8)] pub enum Tagged { A(f32), B(i32) }
#[repr(C)] pub struct OpenEnded(i16, [i32; 0]);
copy!(E, S, ByteEnum, char, &'static i32, Option<&'static i32>);
copy!(Newtype<i8>, Newtype<f32>, MaybeUninit<i64>, Complex<f32>, Complex<f64>);
copy!(BitFields, Tagged, OpenEnded);
"#;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Language {
    C,
    Rust,
}

/// One source file, as it grows.
pub(crate) struct Source {
    language: Language,
    pub(crate) text: String,
    types: usize,
}

/// A function type, such as `i32 <- ptr { f32 f32 } ...`, in the words of one language.
struct Prototype {
    result: String,
    params: Vec<String>,
    is_variadic: bool,
    /// From a first word such as `win64:`.
    convention: Option<String>,
}

impl Source {
    pub(crate) fn new(language: Language) -> Source {
        let prelude = if language == Language::C { C_PRELUDE } else { RUST_PRELUDE };
        Source { language, text: prelude.to_owned(), types: 0 }
    }

    /// Declares `name`, and calls it with arguments that the optimizer cannot know.
    pub(crate) fn call(&mut self, name: &str, description: &str) {
        let Prototype { result, params, is_variadic, convention } = self.prototype(description);
        let has_result = !description.split("<-").next().unwrap().trim().ends_with("void")
            && !description.contains("never");
        let mut arguments = Vec::from_iter((0..params.len()).map(|n| format!("*p{n}")));
        arguments.extend(is_variadic.then(|| "1, 2.0".to_owned()));
        let call =
            format!("{}{name}({})", if has_result { "*r = " } else { "" }, arguments.join(", "));
        let result_or_byte = if has_result { &result } else { &self.named("u8") };
        let dots = if is_variadic { ", ..." } else { "" };
        let text = match self.language {
            Language::C => format!(
                "{} {result} {name}({}{dots});\nvoid call_{name}({result_or_byte} *r{}) {{ {call}; }}",
                c_convention(convention),
                or_void(params.join(", ")),
                each(&params, |n, ty| format!(", {ty} *p{n}")),
            ),
            Language::Rust => format!(
                "extern {:?} {{ fn {name}({}{dots}) -> {result}; }}\n\
                 #[no_mangle] pub unsafe fn call_{name}(r: *mut {result_or_byte}{}) {{ {call}; }}",
                convention.as_deref().unwrap_or("C"),
                Vec::from_iter(params.iter().map(|ty| format!("_: {ty}"))).join(", "),
                each(&params, |n, ty| format!(", p{n}: *mut {ty}")),
            ),
        };
        writeln!(self.text, "{text}").unwrap();
    }

    /// Defines `name`, which stores its arguments and returns what it loads.
    pub(crate) fn define(&mut self, name: &str, description: &str) {
        let Prototype { result, params, is_variadic, convention } = self.prototype(description);
        let returns = description.split("<-").next().unwrap().split_whitespace().last().unwrap();
        let text = match self.language {
            Language::C => format!(
                "{} {result} {name}({}{}) {{ {} {} }}",
                c_convention(convention),
                or_void(each(&params, |n, ty| format!(
                    "{}{ty} p{n}",
                    if n > 0 { ", " } else { "" }
                ))),
                if is_variadic { ", ..." } else { "" },
                each(&params, |n, ty| format!("extern {ty} {name}_{n}; {name}_{n} = p{n}; ")),
                match returns {
                    "void" => String::new(),
                    "never" => "for (;;);".to_owned(),
                    _ => format!("extern {result} {name}_r; return {name}_r;"),
                },
            ),
            Language::Rust => format!(
                "#[no_mangle] pub unsafe extern {:?} fn {name}({}) -> {result} {{ {} {} }}",
                convention.as_deref().unwrap_or("C"),
                each(&params, |n, ty| format!("p{n}: {ty}, ")),
                each(&params, |n, ty| {
                    format!("extern \"C\" {{ static mut {name}_{n}: {ty}; }} {name}_{n} = p{n}; ")
                }),
                match returns {
                    "void" => String::new(),
                    "never" => "loop {}".to_owned(),
                    _ => format!("extern \"C\" {{ static mut {name}_r: {result}; }} {name}_r"),
                },
            ),
        };
        writeln!(self.text, "{text}").unwrap();
    }

    fn prototype(&mut self, description: &str) -> Prototype {
        let mut words = description.split_whitespace().peekable();
        let convention =
            words.next_if(|word| word.ends_with(':')).map(|word| word.replace(':', ""));
        let result = self.ty(words.next().unwrap(), &mut words);
        assert_eq!(words.next(), Some("<-"), "{description}");
        let mut params = Vec::new();
        while let Some(word) = words.next_if(|&word| word != "...") {
            params.push(self.ty(word, &mut words));
        }
        Prototype { result, params, is_variadic: words.next().is_some(), convention }
    }

    fn named(&self, name: &str) -> String {
        let (_, c, rust) = NAMED_TYPES.iter().find(|row| row.0 == name).expect(name);
        (if self.language == Language::C { *c } else { *rust }).to_owned()
    }

    /// Reads the type that starts with `first`, defines it if need be, and returns its name.
    fn ty(&mut self, first: &str, words: &mut dyn Iterator<Item = &str>) -> String {
        let definition = match (first.strip_suffix('{'), first.split_once('x')) {
            (Some(sort), _) => self.record(sort, words),
            (_, Some((lane, lanes))) => match (self.language, self.named(lane)) {
                (Language::C, lane) => {
                    format!(
                        "typedef {lane} NAME __attribute__((vector_size({lanes} * sizeof({lane}))));"
                    )
                }
                (Language::Rust, lane) => {
                    format!("#[repr(simd)] pub struct NAME([{lane}; {lanes}]);")
                }
            },
            _ => return self.named(first),
        };
        self.types += 1;
        let name = format!("T{}", self.types);
        writeln!(self.text, "{}", definition.replace("NAME", &name)).unwrap();
        if self.language == Language::Rust {
            writeln!(self.text, "copy!({name});").unwrap();
        }
        name
    }

    fn record(&mut self, sort: &str, words: &mut dyn Iterator<Item = &str>) -> String {
        let mut fields = Vec::new();
        while let Some(word) = words.next().filter(|&word| word != "}") {
            let (word, length) = word.split_once('*').map_or((word, None), |(a, b)| (a, Some(b)));
            let (ty, n) = (self.ty(word, words), fields.len());
            fields.push(match (self.language, length) {
                (Language::C, None) => format!("{ty} f{n};"),
                (Language::C, Some(length)) => format!("{ty} f{n}[{length}];"),
                (Language::Rust, None) => format!("f{n}: {ty},"),
                (Language::Rust, Some(length)) => format!("f{n}: [{ty}; {length}],"),
            });
        }
        let (keyword, fields) = (if sort == "union" { sort } else { "struct" }, fields.join(" "));
        let (c, rust) = match (sort, sort.strip_prefix("align")) {
            ("packed", _) => (sort.to_owned(), sort.to_owned()),
            (_, Some(bytes)) => (format!("aligned({bytes})"), format!("align({bytes})")),
            _ => Default::default(),
        };
        match self.language {
            Language::C => format!("typedef {keyword} __attribute__(({c})) {{ {fields} }} NAME;"),
            Language::Rust => format!("#[repr(C, {rust})] pub {keyword} NAME {{ {fields} }}"),
        }
    }
}

fn each(types: &[String], write: impl Fn(usize, &str) -> String) -> String {
    types.iter().enumerate().map(|(n, ty)| write(n, ty)).collect()
}

fn or_void(params: String) -> String {
    if params.is_empty() { "void".to_owned() } else { params }
}

/// `convention` is Rust's name, or else that of clang's attribute.
fn c_convention(convention: Option<String>) -> String {
    let attribute = convention.unwrap_or_default().replace("win64", "ms_abi");
    format!("__attribute__(({attribute}))")
}
