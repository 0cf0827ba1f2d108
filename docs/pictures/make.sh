#!/usr/bin/env bash
# Makes the pictures in this folder, with a release build. The animations need xvfb-run, xdotool and ffmpeg.
# follow.jpg and watch.jpg are screenshots of `intercut demo course` and `intercut watch`. editor.jpg and story.jpg are of
# `intercut edit`, with a copy of `toll` that is fitted to eSpeak's voices. browser.jpg and three.jpg are screenshots of
# the page and of the three.js example, in Chromium.
set -euo pipefail
cd "$(dirname "$0")"
intercut=../../target/release/intercut

# Most of the briefing and of the parley, end to end.
toll() {
  frames=$(mktemp -d)
  $intercut render toll --scene briefing --time 1 --until 13.5 --size 720x405 --fps 12 --out "$frames/a-%04d.png"
  $intercut render toll --scene parley --time 0.5 --until 13 --size 720x405 --fps 12 --out "$frames/b-%04d.png"
  ffmpeg -v error -y -framerate 12 -pattern_type glob -i "$frames/*.png" \
    -vf "split[a][b];[a]palettegen=max_colors=128[p];[b][p]paletteuse=dither=none:diff_mode=rectangle" toll.gif
  rm -r "$frames"
}

if [[ ${1:-} != record ]]; then
  toll
  $intercut render demo --scene meeting --out meeting.jpg
  $intercut render council --scene council --size 560x315 --out council.jpg
  $intercut render toll --scene briefing --size 560x315 --out drama.jpg
  $intercut render showreel --scene six --size 560x315 --out six.jpg
  cargo run --release --example lantern -- render ../../client/examples/lantern/quay.toml --out lantern.jpg
  exec xvfb-run -a -s "-screen 0 1000x500x24" ./make.sh record
fi

# The real window, played at a quarter of its speed so that a software renderer keeps up, and then sped up again.
film=$(mktemp --suffix .mkv)
coproc demo { $intercut demo --json --speed 0.25 --ticks 250; }
xdotool search --sync --onlyvisible --name Intercut windowsize --sync 1000 500 windowfocus
while read -r event <&"${demo[0]}" && [[ $event != *scene_started* ]]; do :; done
ffmpeg -v error -y -f x11grab -draw_mouse 0 -framerate 2.5 -t 44 -i "$DISPLAY" -c:v ffv1 "$film" &
sleep 11
xdotool key Escape
sleep 3
xdotool mousemove 150 140 mousedown 1 sleep 1 mousemove 290 260 sleep 1 mouseup 1
wait
ffmpeg -v error -y -i "$film" -vf "setpts=PTS/4,fps=10,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle" demo.gif
rm "$film"
