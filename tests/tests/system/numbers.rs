//! Fixed-point maths, time, random numbers and the encoding: the engine rules.

use intercut_sim::{
    Fx, FxVec2, Game, Heading, Rng, Scenario, Seat, SetupError, Simulation, Start, Step, Ticks, encode_order,
};
use intercut_tests::theatre::{Theatre, play};

fn float(value: Fx) -> f64 {
    value.to_bits() as f64 / 65536.0
}

#[test]
fn overflow_saturates_and_nothing_panics() {
    let two = Fx::from_int(2);
    assert_eq!(
        [Fx::MAX + Fx::ONE, Fx::MAX * two, Fx::MAX / Fx::HALF, Fx::ONE / Fx::ZERO, -Fx::MIN, Fx::MIN.abs()],
        [Fx::MAX; 6]
    );
    assert_eq!([Fx::MIN - Fx::ONE, Fx::MIN * two, -Fx::ONE / Fx::ZERO], [Fx::MIN; 3]);
    assert_eq!([Fx::ZERO / Fx::ZERO, (-two).sqrt()], [Fx::ZERO; 2]);
    assert_eq!(Fx::MIN / Fx::from_bits(-1), Fx::MAX);
    assert_eq!(FxVec2::new(Fx::MIN, Fx::MIN).length(), Fx::MAX);
    assert_eq!(FxVec2::ZERO.with_length(two), FxVec2::ZERO);
    assert_eq!(Heading::of(FxVec2::new(Fx::MIN, Fx::ZERO)), Some(Heading::WEST));
}

#[test]
fn arithmetic_agrees_with_wide_integers_at_every_size() {
    let mut rng = Rng::new(1);
    let clamp = |wide: i128| Fx::from_bits(wide.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
    for _ in 0..50_000 {
        let [a, b] = [(); 2].map(|()| (rng.next_u64() as i64 >> rng.below(64)) | 1);
        let (x, y, a, b) = (Fx::from_bits(a), Fx::from_bits(b), i128::from(a), i128::from(b));
        assert_eq!((x * y, x / y), (clamp((a * b) >> 16), clamp((a << 16) / b)), "{x} and {y}");
        let root = i128::from(x.abs().sqrt().to_bits());
        assert!((root * root..(root + 1).pow(2)).contains(&(a.abs() << 16)), "{x}");
    }
}

#[test]
fn headings_and_directions_agree_all_the_way_round() {
    for tenths in -3600..3600 {
        let heading = Heading::from_degrees(Fx::ratio(tenths, 10));
        let (direction, radians) = (heading.direction(), float(heading.degrees()).to_radians());
        assert!((float(direction.x) - radians.sin()).abs() < 3e-5 && (float(direction.z) + radians.cos()).abs() < 3e-5);
        assert!(float(heading.degrees_to(Heading::of(direction * Fx::from_int(50)).unwrap())).abs() < 0.012);
    }
    assert_eq!(Heading::EAST.direction(), FxVec2::from_ints(1, 0));
    let turned = Heading::from_degrees(350.into()).turned_toward(Heading::from_degrees(10.into()), 15.into());
    assert!((float(turned.degrees()) - 5.0).abs() < 0.02);
}

#[test]
fn times_round_up_to_whole_ticks() {
    assert_eq!([0, 10, 50, 150, 151].map(|millis| Ticks::from_millis(millis).get()), [0, 1, 1, 3, 4]);
}

#[test]
fn the_random_numbers_are_splitmix64() {
    let mut rng = Rng::new(1_234_567);
    assert_eq!([rng.next_u64(), rng.next_u64()], [6_457_827_717_110_365_317, 3_203_168_211_198_807_973]);
    let mut seen = [0; 6];
    (0..6000).for_each(|_| seen[rng.below(6) as usize] += 1);
    assert!(seen.iter().all(|count| (850..1150).contains(count)), "{seen:?}");
}

#[test]
fn the_encoding_is_pinned() {
    assert_eq!(encode_order::<Theatre>(&vec![9; 300]).unwrap()[..4], [251, 0x2c, 1, 9]);
    assert!(encode_order::<Theatre>(&vec![0; 64 << 10]).unwrap_err().to_string().contains("64 KiB"));

    let mut sim = Simulation::<Theatre>::start(&Theatre::scenario(2, &[(0, play("scene"))]).with_seed(5)).unwrap();
    sim.step(&[]);
    let hex: String = sim.snapshot().iter().map(|byte| format!("{byte:02x}")).collect();
    let (rng, game) = ("0500000000000000", "0".repeat(40));
    let ledger = "01000000 01000000 0300 0300 0100000000000000 01000000 0500000000000000 7363656e65 c8000000 01 00000000 0300 0000";
    assert_eq!(hex[16..72], format!("{rng}{game}"));
    assert_eq!(hex[88..], format!("00{}", ledger.replace(' ', "")));
    assert_eq!(
        (sim.hash().to_string(), sim.game_hash().to_string()),
        ("0253265391220980".into(), "429f62bc442b90b0".into())
    );
}

#[test]
fn state_of_every_shape_and_size_is_read_back_as_it_was_written() {
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    enum Shape {
        Plain,
        One(Option<Box<Shape>>),
        Two(char, i128),
        Named { text: String, rows: std::collections::BTreeMap<u8, Vec<(bool, i16)>> },
    }
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Shapes(Vec<Shape>);

    impl Game for Shapes {
        const NAME: &'static str = "shapes";
        const RULES: u32 = 1;
        type Setup = ();
        type Order = ();
        type Cache = ();

        fn start(_: &mut Start<'_, Self>) -> Result<Self, SetupError> {
            Ok(Self(Vec::new()))
        }

        fn step(&mut self, (): &mut (), cx: &mut Step<'_, Self>) {
            let (size, last) = (cx.rng().below(3000) as usize, self.0.pop().map(Box::new));
            let named = Shape::Named { text: "é".repeat(size), rows: [(7, vec![(true, -2); size])].into() };
            self.0.extend([named, Shape::One(last), Shape::Two('語', i128::MIN), Shape::Plain]);
        }
    }

    let scenario = Scenario::new::<Shapes>(&()).unwrap().with_seat(Seat::human("Red"));
    let [mut written, mut read] = [(); 2].map(|()| Simulation::<Shapes>::start(&scenario).unwrap());
    for _ in 0..30 {
        written.step(&[]);
        read.restore(written.snapshot()).unwrap();
        assert!(read.game().0 == written.game().0 && read.hash() == written.hash());
    }
}
