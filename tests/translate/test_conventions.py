"""Each decision explains itself, and the conventions override it without changing behaviour."""

import pytest

from support.porting import run
from support.rustc import Converted

SCHOOL = """
using System;
using System.Collections.Generic;

public interface IFee { int Cents(); }
public class Flat : IFee { public int Cents() => 5; }
public class Free : IFee { public int Cents() => 0; }

public class Student { public int Credits; }
public class Room { public int Seats { get; set; } public string Name { get; set; } = "A"; public int Floor; }

public class Course
{
    public List<Student> Roll = new();
    public void Enrol(Student student) { Roll.Add(student); student.Credits += 3; }
}

public static class Program
{
    public static int Check(int seats)
    {
        if (seats < 0) throw new ArgumentException("negative");
        return seats;
    }

    public static int Twice(int n) => n * 2;

    static void Main()
    {
        var (ada, course, room) = (new Student(), new Course(), new Room());
        course.Enrol(ada);
        room.Seats += Check(20);
        room.Floor = Twice(room.Seats);
        IFee fee = room.Seats > 9 ? new Flat() : new Free();
        try { Check(-1); } catch (ArgumentException e) { Console.WriteLine(e.Message); }
        Console.WriteLine($"{ada.Credits} {course.Roll[0].Credits} {room.Name} {room.Floor} {fee.Cents()}");
    }
}
"""
PRINTED = ["negative", "3 3 A 40 5"]


def test_decisions_have_notes(tmp_path):
    converted = Converted(tmp_path, SCHOOL)
    assert converted.output() == PRINTED
    assert any(note.startswith("Student is shared:") and "Course.Enrol" in note for note in converted.notes)
    assert "Check returns Result: it may throw ArgumentException." in converted.notes
    assert not converted.has("Rc<Room>")


@pytest.mark.parametrize(
    ("conventions", "expected"),
    [
        ('[types.Room]\nownership = "shared"', "Rc::new(Room::default())"),
        ('[types.IFee]\npolymorphism = "enum"', "pub enum Fee { Flat(Flat), Free(Free), }"),
        ('[members."Program.Check"]\nerrors = "panic"', "fn check(seats: i32) -> i32"),
        ('errors = "panic"', "fn check(seats: i32) -> i32"),
        ('properties = "methods"', "pub fn seats(&self) -> i32"),
        ('[types.Room.fields]\nFloor = "u64"', "pub floor: u64"),
        ('[members."Program.Twice".parameters]\nn = "u16"', "fn twice(n: u16) -> i32"),
        ('[members."Program.Twice"]\nresult = "usize"', "fn twice(n: i32) -> usize"),
        ('[members."Course.Enrol".parameters]\nstudent = "Option<&Student>"', "student: Option<&Rc<Student>>"),
    ],
)
def test_overrides_keep_behaviour(tmp_path, conventions, expected):
    converted = Converted(tmp_path, SCHOOL, conventions)
    assert converted.has(expected)
    assert converted.output() == PRINTED


def test_the_error_type_is_the_users_own(tmp_path):
    converted = Converted(tmp_path, SCHOOL, 'error_type = "crate::Failure"')
    assert converted.has("fn check(seats: i32) -> Result<i32, Failure>")
    with converted.root.open("a") as rust:
        rust.write("""
pub struct Failure(dotnet::Exception);
impl From<dotnet::Exception> for Failure { fn from(e: dotnet::Exception) -> Self { Self(e) } }
impl From<Failure> for dotnet::Exception { fn from(e: Failure) -> Self { e.0 } }
""")
    assert converted.output() == PRINTED


def test_a_value_that_changes_behaviour_says_so(tmp_path):
    converted = Converted(tmp_path, SCHOOL, '[types.Student]\nownership = "value"')
    assert not converted.has("Rc<Student>")
    assert any("Student is a value by convention, which changes behaviour" in note for note in converted.notes)


def test_a_wrong_choice_names_its_key(tmp_path):
    Converted(tmp_path, SCHOOL, "")
    (tmp_path / ".autoclaude/conventions.toml").write_text('[types.Room]\nownership = "arc"')
    assert 'types."Room".ownership' in run(tmp_path, "convert", "--force", status=1).stderr
