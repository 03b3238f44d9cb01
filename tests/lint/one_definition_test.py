import tempfile
import unittest
from pathlib import Path

from one_definition import violations


def found_in(sources: dict[str, str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in sources.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text + "\n", encoding="utf-8")
        return list(violations(Path(folder), map(Path, sources)))


def clash(first: str, second: str) -> bool:
    return bool(found_in({"server/a.hpp": first, "tests/b.cpp": second}))


class OneDefinition(unittest.TestCase):
    def test_two_types_with_one_name_are_reported_with_both_places(self) -> None:
        sources = {
            "a.hpp": "namespace redoubt::match {\nclass Plan { int rate_; };\n}",
            "b.hpp": "namespace redoubt {\nnamespace match {\nstruct Plan { long id; };\n}}",
        }
        self.assertEqual(
            found_in(sources),
            [
                "b.hpp:3: redoubt::match::Plan is also defined at a.hpp:2; "
                "rename one, or put it in an unnamed namespace"
            ],
        )

    def test_file_local_functions_of_one_folder_must_differ(self) -> None:
        first, second = "namespace {\nvoid f(int) {}\n}", "namespace {\nvoid f(float) {}\n}"
        self.assertTrue(found_in({"a/a.cpp": first, "a/b.cpp": second}))
        self.assertFalse(found_in({"a/a.cpp": first, "b/b.cpp": second}))

    def test_every_kind_of_definition_counts(self) -> None:
        for first, second in (
            ("enum class A { x };", "union A { int x; };"),
            ("template <class T> struct A {};", "template <class U> struct A { U u; };"),
            ("inline int f(const A& a, int n = 1) { return 1; }", "int f(const A&, int m) {}"),
            ("void A::f(std::map<int, int> a) {}", "void A::f(std::map<int, int> b) {}"),
            ("inline constexpr int kLimit = 1;", "inline constexpr int kLimit = 2;"),
            ("int count = 1;", "float count = 2;"),
        ):
            with self.subTest(first):
                self.assertTrue(clash(first, second))

    def test_names_that_the_linker_keeps_apart_do_not(self) -> None:
        for first, second in (
            ("namespace a { struct A {}; }", "namespace b { struct A {}; }"),
            ("struct A {};", "namespace { struct A {}; }"),
            ("struct A {};", "struct A;"),
            ("struct A { struct C {}; };", "struct B { struct C {}; };"),
            ("template <> struct A<int> {};", "template <> struct A<long> {};"),
            ("void f(const A a) {}", "void f(const B a) {}"),
            ("void f(const A) {}", "void f(const B) {}"),
            ("static void f() {}", "static void f() {}"),
            ("constexpr int kLimit = 1;", "constexpr int kLimit = 2;"),
            ("const int kLimit = 1;", "const int kLimit = 2;"),
            ("TEST(A, B) { struct C {}; }", "TEST(A, B) { struct C {}; }"),
            ("int main() {}", "int main() {}"),
        ):
            with self.subTest(first):
                self.assertFalse(clash(first, second))

    def test_each_system_may_have_its_own_definition(self) -> None:
        def clashes(*names: str) -> bool:
            return bool(found_in({f"shared/platform/{name}": "void f() {}" for name in names}))

        self.assertFalse(clashes("posix/a.cpp", "windows/a.cpp"))
        self.assertFalse(clashes("posix/a_linux.cpp", "posix/a_macos.cpp"))
        self.assertTrue(clashes("posix/a.cpp", "posix/a_linux.cpp"))
        self.assertTrue(clashes("a.cpp", "windows/a.cpp"))


if __name__ == "__main__":
    unittest.main()
