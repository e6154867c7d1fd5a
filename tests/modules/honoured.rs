//! Strings and module flags that harden code or belong to an ABI: an edit keeps each in force, or
//! is refused.

use std::collections::BTreeSet;

use irattr::module::Edit;
use irattr::text::Printer;
use irattr::{Error, ErrorKind, Place, Release, Route};

use crate::support::llvm::{Job, releases_to_try, try_job};
use crate::support::{assert_fails, attrs, data, finish, program, release, run};

/// A row of `tests/data/honoured.tsv`.
struct Probe {
    row: String,
    first: Release,
    triple: &'static str,
    /// Any of these, parted by `|`. After a `!`, none.
    signs: &'static str,
    module: String,
}

/// Typed pointers, since every release reads them. `ATTRS` stands for the attributes.
fn body(name: &str) -> String {
    let callee = "%p = load volatile void ()*, void ()** @pointer\n";
    let call = |rest| format!("{callee} call void %p() {rest}\n call void @use(i8* null)");
    match name {
        "calls" | "handler" | "unwinds" => call(""),
        "clobbers" => r#"call void asm sideeffect "", "~{r15}"()"#.into(),
        "loads" => "%a = bitcast i8* %x to i8**\n %b = load volatile i8*, i8** %a
            %c = load volatile i8, i8* %b"
            .into(),
        "marked" => call("ATTRS") + "\n call void @f(i8* null)",
        "signed" => call(r#"[ "ptrauth"(i32 0, i64 1) ]"#),
        "typed" => call(r#"[ "kcfi"(i32 7) ]"#) + "\n call void @use(i8* %x)",
        "matrix" => r#"call void asm sideeffect "", "~{za},~{zt0}"()"#.into(),
        "declared" => "call void @declared()".into(),
        "tail" => "call void @use(i8* null)\n tail call void @use(i8* null)".into(),
        "faults" => r#"invoke void @llvm.seh.scope.begin() to label %scope unwind label %cleanup
            cleanup:
            %pad = cleanuppad within none []
            call void @use(i8* null) [ "funclet"(token %pad) ]
            cleanupret from %pad unwind to caller
            scope:
            store volatile i8 1, i8* %x"#
            .into(),
        "frame" => "%a = alloca i8, i32 100000\n call void @use(i8* %a)".into(),
        "local" => "store volatile i32 1, i32* @local".into(),
        "float" => "%a = load double, double* @real\n %b = fadd double %a, %a
            store double %b, double* @real"
            .into(),
        "goto" => {
            "store i8* blockaddress(@f, %a), i8** @label\n call void @use(i8* blockaddress(@f, %b))
            indirectbr i8* %x, [label %a, label %b]\n a:\n call void @use(i8* null)\n ret void\n b:"
                .into()
        }
        "switch" => {
            let cases = String::from_iter((0..16).map(|n| format!("i32 {n}, label %l{n} ")));
            let block = |n| {
                format!(
                    "l{n}:\n call void asm sideeffect \"{}\", \"\"() br label %end\n",
                    "nop;".repeat(n)
                )
            };
            let blocks = String::from_iter((0..16).map(block));
            format!(
                "%n = ptrtoint i8* %x to i32\n switch i32 %n, label %end [{cases}]\n{blocks}end:"
            )
        }
        _ => panic!("no body is called {name}"),
    }
}

impl Probe {
    fn new(row: &'static str) -> Probe {
        let [first, triple, body_name, signs, request] = Vec::from_iter(row.split('\t'))[..] else {
            panic!("{row}: expected five columns")
        };
        let (attrs, flags) = request.split_at(request.find('!').unwrap_or(request.len()));
        let flags = Vec::from_iter(flags.split(" ; ").filter(|flag| !flag.is_empty()));
        let listed = Vec::from_iter((0..flags.len()).map(|n| format!("!{n}"))).join(", ");
        let nodes =
            flags.iter().enumerate().map(|(n, flag)| format!("!{n} = !{{i32 1, {flag}}}\n"));
        let more = match body_name {
            "unwinds" => "uwtable personality i8* @personality",
            "faults" => "uwtable personality i32 (...)* @__CxxFrameHandler3",
            "typed" => "!kcfi_type !{i32 7}",
            _ => "",
        };
        let params = if body_name == "handler" { "" } else { "i8* %x" };
        let module = format!(
            "target triple = \"{triple}\"
            @pointer = external global void ()*
            @label = external global i8*
            @real = external global double
            @personality = external global i8
            @local = external thread_local(localexec) global i32
            @llvm.global_ctors = appending global [1 x {{i32, void ()*, i8*}}]
                [{{i32, void ()*, i8*}} {{i32 1, void ()* @init, i8* null}}]
            define void @init() {{ unreachable }}
            declare void @use(i8*)
            declare void @llvm.seh.scope.begin()
            declare i32 @__CxxFrameHandler3(...)
            declare void @declared() {attrs}
            define void @f({params}) noinline {attrs} {more} {{\n{}\n ret void\n}}
            !llvm.module.flags = !{{{listed}}}\n{}",
            body(body_name).replace("ATTRS", attrs),
            String::from_iter(nodes),
        );
        let first = release(first.parse().unwrap());
        Probe { row: row.replace('\t', " "), first, triple, signs, module }
    }

    fn edited_for(&self, reader: Release) -> Result<String, Error> {
        let edit = Edit::new().for_release(reader).attributes_only(true);
        Ok(String::from_utf8(edit.apply(self.module.as_bytes())?.to_vec()).unwrap())
    }

    fn is_obeyed(&self, release: Release, module: &str) -> bool {
        let Ok(assembly) = try_job(Job::Compile(self.triple), release, module) else {
            return false;
        };
        let assembly = String::from_utf8_lossy(&assembly).replace('\t', " ");
        match self.signs.strip_prefix('!') {
            Some(sign) => !assembly.contains(sign),
            None => self.signs.split('|').any(|sign| assembly.contains(sign)),
        }
    }
}

fn probes() -> impl Iterator<Item = Probe> {
    let table = String::from_utf8(data("honoured.tsv")).unwrap().leak();
    table.lines().filter(|row| !row.starts_with('#')).map(Probe::new)
}

#[test]
fn an_edit_is_refused_for_a_release_that_would_ignore_a_request() {
    for probe in probes() {
        let refused = probe.edited_for(release(probe.first.major() - 1));
        assert_eq!(refused.map_err(|it| it.kind()), Err(ErrorKind::Unsupported), "{}", probe.row);
        assert!(probe.edited_for(probe.first).is_ok(), "{}", probe.row);
    }
}

/// `IRATTR_RELEASES` asks for every row. Otherwise some are tried, on both sides of their date.
#[test]
#[ignore = "needs LLVM 14, 19 and 22, and clang 23"]
fn each_release_obeys_what_it_is_given_and_ignores_what_is_refused() {
    let is_sweep = std::env::var_os("IRATTR_RELEASES").is_some();
    let mut wrong = Vec::new();
    for probe in probes().step_by(if is_sweep { 1 } else { 5 }) {
        let (before, since): (Vec<_>, _) =
            releases_to_try().into_iter().partition(|it| *it < probe.first);
        let ignored = before.last().filter(|&&it| probe.is_obeyed(it, &probe.module));
        wrong.extend(ignored.map(|release| format!("{release} obeys {}", probe.row)));
        for release in since.first().into_iter().chain(since.last().filter(|_| is_sweep)) {
            if !probe.is_obeyed(*release, &probe.edited_for(*release).unwrap()) {
                wrong.push(format!("{release} ignores {}", probe.row));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The target features that `release` lists for `triple`. There are none if it lacks the target.
fn features_of(release: Release, triple: &str) -> BTreeSet<String> {
    let major = release.major();
    let command = match release >= Release::LLVM_23 {
        true => {
            format!("clang-{major} -cc1 -triple {triple} -target-feature +help -S -x ir -o - -")
        }
        false => format!("llc-{major} -mtriple={triple} -mattr=help"),
    };
    let words = Vec::from_iter(command.split(' '));
    let help = finish(&mut program(words[0], &words[1..]), "define void @f() { ret void }").stderr;
    let rows = help.lines().skip_while(|line| !line.starts_with("Available features"));
    rows.filter_map(|row| Some(row.strip_prefix("  ")?.split(' ').next()?.to_owned())).collect()
}

/// A release passes over a feature that it does not list. This finds those that a new release
/// brings too, if their names are like the others'.
#[test]
#[ignore = "needs LLVM 14, 19 and 22, and clang 23"]
fn a_feature_that_protects_is_refused_for_just_the_releases_that_lack_it() {
    let protecting = "aapcs-frame-chain call-saved- execute-only fix- harden-sls- lvi- privileged \
        read-tp-tpidr reserve- reserved- retpoline rop-protect secure-plt strict-align \
        tagged-globals tpidr unaligned-symbols use-indirect-jump-hazard";
    // Without the first, the thunks only go in other sections. Without the second, the same
    // register is read by a call.
    let harmless = ["harden-sls-nocomdat", "read-tp-tpidruro"];
    let triples = "aarch64 armv7 hexagon mips powerpc64le riscv64 s390x sparcv9 x86_64";
    let (mut wrong, mut refusals) = (Vec::new(), 0);
    for triple in triples.split(' ') {
        let mut wanted = features_of(Release::newest(), triple);
        wanted.retain(|name| protecting.split(' ').any(|start| name.starts_with(start)));
        wanted.retain(|name| !harmless.contains(&name.as_str()));
        for release in releases_to_try() {
            let listed = features_of(release, triple);
            for name in wanted.iter().filter(|_| !listed.is_empty()) {
                let set = attrs(&format!(r#""target-features"="+{name}""#));
                let route = Route::new().triple(triple).reader(release);
                let is_refused = Printer::new().print_for(route, Place::Function, set).is_err();
                refusals += usize::from(is_refused);
                if is_refused == listed.contains(name) {
                    wrong.push(format!("{name} on {triple} in {release}: refused is {is_refused}"));
                }
            }
        }
    }
    assert!(wrong.is_empty() && refusals > 100, "{refusals} refusals\n{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs LLVM 19 and 22"]
fn a_flag_that_changes_the_type_of_a_sanitizers_constructor_is_kept_in_force() {
    let module = |flag: &str| {
        format!(
            r#"target triple = "x86_64-linux-gnu"
            define void @f() sanitize_address {{ ret void }}
            !llvm.module.flags = !{{!0, !1}}
            !0 = !{{i32 4, !"kcfi", i32 1}}
            !1 = !{{i32 4, {flag}}}"#
        )
    };
    let has_kcfi_and_opt = |it: &Release| (16..23).contains(&it.major());
    for release in releases_to_try().into_iter().filter(has_kcfi_and_opt) {
        let type_id = |flag| {
            let after = run(&format!("opt-{} -S -passes=asan", release.major()), module(flag));
            let after = String::from_utf8(after).unwrap();
            let nodes = after.lines().filter_map(|line| line.split_once(" = !{i32 "));
            nodes.map(|(_, rest)| rest.to_owned()).find(|rest| !rest.contains(',')).unwrap()
        };
        let usual = r#"!"kcfi-hash", !"xxHash64""#;
        for flag in [usual, r#"!"kcfi-hash", !"FNV-1a""#, r#"!"cfi-normalize-integers", i32 1"#] {
            let is_kept = Edit::new().for_release(release).apply(module(flag).as_bytes()).is_ok();
            let is_obeyed = flag == usual || type_id(flag) != type_id(usual);
            assert_eq!(is_kept, is_obeyed, "{flag} in {release}");
        }
    }
}

#[test]
fn the_printer_refuses_the_same_for_the_target_that_it_is_told() {
    let print = |route: Route, major, text| {
        let printed =
            Printer::new().print_for(route.reader(release(major)), Place::Function, attrs(text));
        printed.map(|printed| printed.to_string())
    };
    let on = |triple| Route::new().triple(triple);
    const PROBES: &str = r#""probe-stack"="inline-asm""#;
    for (route, major, text) in [
        (Route::new(), 14, r#""zero-call-used-regs"="all-gpr""#),
        (Route::new(), 14, r#""aarch64_pstate_sm_enabled""#),
        (Route::new(), 10, r#""cmse_nonsecure_entry""#),
        (Route::new(), 17, PROBES),
        (on("arm64-apple-macosx"), 17, PROBES),
        (on("riscv64").writer(release(20)), 19, PROBES),
        (on("sparcv9"), 17, r#""target-features"="+reserve-g3""#),
        (on("x86_64"), 22, r#""target-features"="+sse2,+reserve-r12""#),
        (on("x86_64"), 14, r#""target-features"="-harden-sls-ret,+harden-sls-ret""#),
    ] {
        assert_fails(print(route, major, text), ErrorKind::Unsupported, "cannot be lost safely");
    }
    for (route, major, text) in [
        (Route::new(), 14, r#""zero-call-used-regs"="skip""#),
        (Route::new(), 18, PROBES),
        (on("x86_64"), 11, PROBES),
        (on("wasm32"), 14, PROBES),
        (on("armv7"), 14, r#""target-features"="+reserve-r9,+execute-only,+strict-align""#),
        (on("x86_64"), 22, r#""target-features"="+reserve-r12,-reserve-r12""#),
        (on("riscv64").writer(release(19)), 14, PROBES),
        (on("x86_64"), 14, r#""target-features"="+harden-sls-ret,-harden-sls-ret""#),
    ] {
        assert_eq!(print(route, major, text).unwrap(), text);
    }
}

fn converted(text: &[u8], major: u32) -> String {
    let edit = Edit::new().for_release(release(major)).attributes_only(true);
    String::from_utf8(edit.apply(text).unwrap().to_vec()).unwrap()
}

#[test]
#[ignore = "needs clang 14, and LLVM 19 and 22"]
fn what_clang_14_asks_for_in_its_own_way_is_done_by_later_releases() {
    let source =
        "void g(void); void f(void) { g(); g(); } __attribute__((noinline)) void leaf(void) {}";
    for (triple, flag, signs) in [
        (
            "aarch64-linux-gnu",
            "-mbranch-protection=bti+pac-ret+b-key",
            &["hint #34", "hint #27"][..],
        ),
        ("s390x-linux-gnu", "-mbackchain", &["%r1, 0(%r15)"]),
    ] {
        let text = run(
            &format!("clang-14 --target={triple} {flag} -O1 -S -emit-llvm -x c - -o -"),
            source,
        );
        for major in [19, 22] {
            let assembly = try_job(Job::Compile(triple), release(major), &converted(&text, major));
            let assembly = String::from_utf8(assembly.unwrap()).unwrap().replace('\t', " ");
            assert!(signs.iter().all(|sign| assembly.contains(sign)), "{major}: {assembly}");
        }
    }
}

#[test]
#[ignore = "needs clang 14 and LLVM 22"]
fn a_coroutine_of_clang_14_is_split_by_22() {
    let source = "namespace std {
            template <class R> struct coroutine_traits { using promise_type = R; };
            template <class = void> struct coroutine_handle { static coroutine_handle from_address(void *) noexcept; };
        }
        struct Task {
            bool await_ready() noexcept; void await_resume() noexcept;
            void await_suspend(std::coroutine_handle<Task>) noexcept;
            Task get_return_object(); Task initial_suspend(); Task final_suspend() noexcept;
            void return_void(); void unhandled_exception();
        };
        Task f() { co_return; }";
    let text = run(
        "clang-14 -std=c++20 -fno-exceptions -S -emit-llvm -Xclang -disable-llvm-passes -x c++ - -o -",
        source,
    );
    let optimised = try_job(Job::Optimise, release(22), &converted(&text, 22)).unwrap();
    assert!(String::from_utf8(optimised).unwrap().contains("@_Z1fv.resume"));
}
