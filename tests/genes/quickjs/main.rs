//! A Gene that holds a whole JavaScript engine, as those that Rotifer compiles from TypeScript do.

const SCRIPT: &str = r#"
const depth = (left) => (left ? depth(left - 1) + 1 : 0);
function express({ text = "", recurse = 0 }) {
  const counts = new Map();
  for (const word of text.split(" ")) counts.set(word, (counts.get(word) ?? 0) + 1);
  return { distinct: counts.size, depth: depth(recurse), now: Date.now(), random: Math.random() };
}
let input = new Uint8Array(0);
for (let piece = new Uint8Array(1024), read; (read = Javy.IO.readSync(0, piece)); ) {
  const longer = new Uint8Array(input.length + read);
  longer.set(input);
  longer.set(piece.subarray(0, read), input.length);
  input = longer;
}
const output = express(JSON.parse(new TextDecoder().decode(input)));
Javy.IO.writeSync(1, new TextEncoder().encode(JSON.stringify(output)));
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut config = javy::Config::default();
    config.text_encoding(true).javy_stream_io(true);
    Ok(javy::Runtime::new(config)?.context().with(|context| context.eval::<(), _>(SCRIPT))?)
}
