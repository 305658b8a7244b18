// The eight least keys so far, in order. A key is an error above the number of its candidate, which breaks ties.

const NO_KEY: u32 = 0x7fffffff;

struct Ranking {
  first: vec4i,
  second: vec4i,
}

fn empty_ranking() -> Ranking {
  return Ranking(vec4(i32(NO_KEY)), vec4(i32(NO_KEY)));
}

fn ranked(ranking: Ranking, key: i32) -> Ranking {
  return Ranking(
    min(ranking.first, max(vec4(0, ranking.first.xyz), vec4(key))),
    min(ranking.second, max(vec4(ranking.first.w, ranking.second.xyz), vec4(key))),
  );
}

fn key_at(ranking: Ranking, place: u32) -> i32 {
  return select(ranking.second, ranking.first, place < 4u)[place % 4u];
}
