//! A small IR crate that adopts irattr: it has its own type ids and parser, runs a dead-argument
//! pass on several threads, and prints LLVM IR with numbered attribute groups.

mod dead_args;
mod ir;
mod parse;
mod print;

const PROGRAM: &str = include_str!("program.mini");

fn compile(source: &str, threads: usize) -> Result<String, String> {
    let mut module = parse::parse(source)?;
    dead_args::remove_dead_args(&mut module, threads);
    Ok(print::print(&module))
}

fn main() -> Result<(), String> {
    print!("{}", compile(PROGRAM, 4)?);
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::Command;

    use super::*;

    #[test]
    fn attributes_follow_their_parameters_on_any_number_of_threads() {
        for threads in [1, 2, 8] {
            assert_eq!(compile(PROGRAM, threads).unwrap(), include_str!("expected.ll"));
        }
    }

    #[test]
    fn faults_in_attributes_become_the_hosts_errors() {
        let error = |line| compile(line, 1).unwrap_err();
        assert_eq!(error("fn f(ptr align 3 %p)"), "line 1: alignment 3 is not a power of two");
        assert_eq!(error("fn f(ptr byval(Lost) %p)"), "line 1: expected a struct");
        assert_eq!(error("fn f() cold frozen"), "line 1: expected an attribute at `frozen`");
    }

    #[test]
    #[ignore = "needs LLVM 22"]
    fn llvm_accepts_the_output() {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(compile(PROGRAM, 2).unwrap().as_bytes()).unwrap();
        let status = Command::new("llvm-as-22").arg("-disable-output").arg(file.path()).status();
        assert!(status.unwrap().success());
    }
}
