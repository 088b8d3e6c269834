//! Measures 4 litres with jugs of 3 and 5: `cargo run -p fewest --example jugs`.

struct Jugs {
    sizes: [u32; 2],
    wanted: u32,
}

impl fewest::Puzzle for Jugs {
    type State = [u32; 2];
    type Move = &'static str;

    fn moves(&self, &[small, large]: &[u32; 2], mut visit: impl FnMut(&'static str, [u32; 2])) {
        let (up, down) = (small.min(self.sizes[1] - large), large.min(self.sizes[0] - small));
        visit("fill the small jug", [self.sizes[0], large]);
        visit("fill the large jug", [small, self.sizes[1]]);
        visit("empty the small jug", [0, large]);
        visit("empty the large jug", [small, 0]);
        visit("pour the small into the large", [small - up, large + up]);
        visit("pour the large into the small", [small + down, large - down]);
    }

    fn is_goal(&self, litres: &[u32; 2]) -> bool {
        litres.contains(&self.wanted)
    }
}

fn main() {
    match fewest::solve(&Jugs { sizes: [3, 5], wanted: 4 }, &[0, 0]) {
        fewest::Outcome::Solved(moves) => println!("{}", moves.join("\n")),
        other => println!("{other:?}"),
    }
}
