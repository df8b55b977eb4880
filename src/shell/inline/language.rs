//! What each scripting language calls the ways to start a program, delete a path and change folder.

use crate::util::text::listed;

/// A function is listed as `name`, or as `module.name` where the name alone is too common.
pub struct Language {
    programs: &'static str,
    pub comment: &'static str,
    /// What starts an expression within a string that interpolates.
    pub interpolation: &'static str,
    pub starts: &'static str,
    /// These start a program only in code that names one of `modules`.
    pub starts_with_module: &'static str,
    pub modules: &'static [&'static str],
    pub removes_tree: &'static str,
    pub removes_file: &'static str,
    pub dialect: Dialect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Python,
    JavaScript,
    Ruby,
    Perl,
    Php,
    Awk,
    Other,
}

const PLAIN: Language = Language {
    programs: "",
    comment: "#",
    interpolation: "",
    starts: "system",
    starts_with_module: "",
    modules: &[],
    removes_tree: "",
    removes_file: "",
    dialect: Dialect::Other,
};

const LANGUAGES: &[Language] = &[
    Language {
        programs: "python pypy py ipython",
        interpolation: "{",
        starts: "system popen Popen getoutput getstatusoutput check_call check_output create_subprocess_shell \
            create_subprocess_exec pty.spawn pexpect.spawn pexpect.run execl execlp execv execvp",
        starts_with_module: "run call",
        modules: &["subprocess"],
        removes_tree: "rmtree remove_tree",
        removes_file: "os.remove os.unlink",
        dialect: Dialect::Python,
        ..PLAIN
    },
    Language {
        programs: "node nodejs bun deno tsx ts-node zx",
        comment: "//",
        interpolation: "${",
        starts: "execSync execFileSync spawnSync Bun.spawn execa execaSync execaCommand execaCommandSync Deno.Command",
        starts_with_module: "exec execFile spawn",
        modules: &["child_process", "shelljs"],
        removes_tree: "rmSync rmdirSync removeSync emptyDirSync rimraf rimrafSync rimraf.sync fs.rm promises.rm Deno.remove",
        removes_file: "unlinkSync fs.unlink promises.unlink",
        dialect: Dialect::JavaScript,
    },
    Language {
        programs: "ruby jruby irb",
        interpolation: "#{",
        starts: "system exec spawn popen popen2 popen2e popen3 capture2 capture2e capture3",
        removes_tree: "rm_rf rm_r rmtree remove_dir remove_entry remove_entry_secure",
        removes_file: "File.delete File.unlink FileUtils.rm FileUtils.rm_f",
        dialect: Dialect::Ruby,
        ..PLAIN
    },
    Language {
        programs: "perl",
        starts: "system exec readpipe",
        removes_tree: "rmtree remove_tree",
        removes_file: "unlink",
        dialect: Dialect::Perl,
        ..PLAIN
    },
    Language {
        programs: "php",
        comment: "//",
        starts: "system exec shell_exec passthru popen proc_open",
        removes_file: "unlink",
        dialect: Dialect::Php,
        ..PLAIN
    },
    Language {
        programs: "awk gawk mawk nawk",
        dialect: Dialect::Awk,
        ..PLAIN
    },
    Language {
        programs: "lua luajit",
        comment: "--",
        starts: "os.execute io.popen",
        removes_file: "os.remove",
        ..PLAIN
    },
    Language {
        programs: "r rscript",
        starts: "system system2 shell",
        removes_tree: "unlink",
        ..PLAIN
    },
    // The last word of `do shell script`.
    Language {
        programs: "osascript",
        comment: "--",
        starts: "script doShellScript",
        ..PLAIN
    },
    Language {
        programs: "elixir",
        starts: "System.shell System.cmd os.cmd",
        removes_tree: "rm_rf",
        ..PLAIN
    },
];

impl Language {
    pub fn of(family: &str) -> Option<&'static Self> {
        LANGUAGES
            .iter()
            .find(|language| listed(language.programs, family))
    }
}
