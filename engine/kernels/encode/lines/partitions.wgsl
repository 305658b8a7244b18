// The table holds the partitions: see partitions.ts.

// A bit for each of the subset's texels, and above them the number of its anchor.
fn subset_word(subsets: u32, partition_number: u32, subset: u32) -> u32 {
  if subsets == 1u {
    return 0xffffu;
  }
  return table[3u * (64u * (subsets - 2u) + partition_number) + subset];
}

// Of `count` partitions from `first` on, by their estimated errors. The keys hold a partition's number in 6 bits.
fn rank_partitions(subsets: u32, first: u32, count: u32) -> Ranking {
  let whole = moments_of(inside);
  var ranking = empty_ranking();
  for (var number = first; number < first + count; number++) {
    var rest = whole;
    var error = 0;
    for (var subset = 1u; subset < subsets; subset++) {
      let moments = moments_of(subset_word(subsets, number, subset) & inside);
      error += estimated_error(covariance(moments), moments.count, 3u);
      rest = moments_without(rest, moments);
    }
    error += estimated_error(covariance(rest), rest.count, 3u);
    ranking = ranked(ranking, (error << 6u) | i32(number));
  }
  return ranking;
}
