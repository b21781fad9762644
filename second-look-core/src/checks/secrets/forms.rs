//! Secrets as people commit them, and ordinary text that looks a little like them.

use super::*;
use crate::testing::reviewed;

fn drawn(alphabet: &str, length: usize, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| char::from(alphabet.as_bytes()[random.usize(..alphabet.len())])).collect()
}

const HEX: &str = "0123456789abcdef";
const SMALL: &str = "abcdefghijklmnopqrstuvwxyz0123456789";
const MIXED: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

fn uuid() -> String {
    [8, 4, 4, 4, 12].iter().zip(1..).map(|(&length, seed)| drawn(HEX, length, seed)).collect::<Vec<_>>().join("-")
}

/// The text with `§` for each stretch that a scan hides from a person, and `¶` for each public id.
fn seen(path: &str, text: &str) -> String {
    let mut marks = vec![None; text.len()];
    for secret in Source::new(Some(&path.into()), text).scan() {
        for at in secret.pieces.into_iter().flatten() {
            marks[at] = marks[at].max(Some(!secret.is_public_id));
        }
    }
    let shown = |(at, c): (usize, char)| match marks[at] {
        None => Some(c),
        mark if at > 0 && marks[at - 1] == mark => None,
        Some(is_secret) => Some(if is_secret { '§' } else { '¶' }),
    };
    text.char_indices().filter_map(shown).collect()
}

/// Each line of `forms` is a file's name and its text, with `⏎` for a line's end. With any of `values` in the place
/// of `§` and `¶`, and with either line ending, just those must be hidden.
#[track_caller]
fn check(values: &[&str], forms: &str) {
    let mut wrong = Vec::new();
    for (path, form) in forms.lines().filter_map(|line| line.trim_start().split_once(' ')) {
        let mut tries = ["\n", "\r\n"].into_iter().flat_map(|ending| values.iter().map(move |value| (ending, value)));
        wrong.extend(tries.find_map(|(ending, value)| {
            let form = form.replace('⏎', ending).replace('⇥', "\t");
            let seen = seen(path, &form.replace(['§', '¶'], value));
            (seen != form).then(|| format!("{path}: {form:?}\n  is {seen:?}"))
        }));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_random_value_is_hidden_whatever_its_name() {
    let base64 = format!("{}/{}+{}==", drawn(MIXED, 13, 1), drawn(MIXED, 7, 2), drawn(MIXED, 20, 3));
    let grouped = (0..5).map(|seed| drawn(MIXED, 5, seed).to_uppercase()).collect::<Vec<_>>().join("-");
    check(
        &[&drawn(HEX, 32, 1), &drawn(HEX, 64, 2), &drawn(MIXED, 24, 3), &drawn(SMALL, 25, 4), &base64, &grouped],
        r#"a.py client = Client("§")
        a.js const x = ['§', "§"]; // was §
        a.go h.Set("X-Vendor", "service_live_§")
        a.rb Vendor.configure { |c| c.id = '§' }
        a.yml dsn: §⏎
        a.json {"url": "https://example.org/hooks/catch/§"}
        a.sh curl "https://example.org/a?se=2031-01-01&sig=§"
        a.md Use `§` for now.
        a.ipynb "source": ["x = \"§\"\n", "a\n§"]
        a.log GET /v1/items?k=§ 200
        a.txt 5512345678:§⏎
        a.xml <meta-data android:value="§"/>"#,
    );
    check(&["Zk4!vR9q-Lw27xTb", "Tr0ub4dor&3", "Summer2031!"], "a.py run(host, 'me', '§')\na.yml a: §\na.md Try §.");
    check(&["tigerlily88", "plum2031!", "Plum-Orchard-77"], "a.py run('§')");
    check(&["k2$v9(x@q7=z!m4^w8)j#p1&f6_h3*b5+n0"], "a.py X = '§'");
}

#[test]
fn nearly_every_random_token_is_hidden() {
    let base64 = format!("{MIXED}+/");
    let for_urls = format!("{MIXED}-_");
    for (alphabet, length) in [(HEX, 24), (SMALL, 20), (MIXED, 20), (&base64, 40), (&for_urls, 32), (&MIXED[..52], 32)]
    {
        let is_left = |seed: &u64| seen("a.txt", &drawn(alphabet, length, *seed)).chars().count() > length / 2;
        let left = (0..500).filter(is_left).count();
        assert!(left <= 10, "{left} of 500 from {alphabet}");
    }
}

#[test]
fn even_a_plain_word_is_hidden_in_a_passwords_place() {
    check(
        &["marmalade", "Winter2031!", "hunter22"],
        r#"a.py smtp.login("me@example.org", "§")
        a.py ftp = FTP("files.example.org", "me", "§")
        a.py get(url, auth=('me', '§'))
        a.py HTTPBasicAuth(user, "§")
        a.py connect(host="db", passwd="§")
        a.py parser.add_argument("--password", default="§")
        a.py run(["sshpass", "-p", "§", "ssh"])
        a.py adminPw = '§'  # pw: §
        a.java DriverManager.getConnection(url,⏎    "shop", "§");
        a.java new UsernamePasswordCredentials("me", "§");
        a.java source.setPassword("§"); props.put("password", "§");
        a.java url = "jdbc:mysql://db/shop?user=me&password=§&ssl=true";
        a.cs new NetworkCredential("me", "§");
        a.cs var c = "Server=db;Uid=me;Pwd=§;";
        a.php $db = new PDO($dsn, 'me', '§'); define('DB_PASSWORD', '§');
        a.php mysqli_connect("localhost", "me", "§", "shop");
        a.js createTransport({auth: {user: 'me', pass: '§'}})
        a.go dsn := "me:§@tcp(db:3306)/shop"
        a.go sql.Open("postgres", "host=db user=me password=§ dbname=shop")
        a.gradle storePassword "§"⏎keyPassword '§'
        a.ex config :shop, Repo, password: "§"
        a.sql CREATE USER a IDENTIFIED BY '§';
        a.sql ALTER ROLE a WITH LOGIN PASSWORD '§';
        a.sql INSERT INTO people (name, password, age) VALUES⏎('a, b', '§', 1),⏎('c', crypt('§', 'bf'), 2);
        a.sql COPY people (id, password) FROM stdin;⏎1⇥§⏎\.⏎
        a.sh mysql -u root -p§ shop
        a.sh docker login -u me -p § example.org
        a.sh sqlcmd -S db -U sa \⏎  -P '§'
        a.sh redis-cli -h cache -a § ping
        a.sh ldapsearch -x -D cn=me -w §
        a.sh curl -s -u me:§ https://example.org
        a.sh sqlplus me/§@db
        a.sh keytool -list -storepass "§"
        a.sh openssl pkcs12 -export -passout pass:§
        a.sh htpasswd -bc users me §
        a.sh echo '§' | docker login --password-stdin
        a.sh : "${DB_PASSWORD:-§}"
        a.sh kubectl create secret generic db --from-literal=password=§
        a.bat set DB_PASS=§⏎
        a.ps1 $p = ConvertTo-SecureString "§" -AsPlainText
        Dockerfile RUN echo 'root:§' | chpasswd
        a.properties spring.datasource.password=${DB:§}⏎
        a.conf port 1⏎requirepass §⏎
        a.conf auth_pass §⏎
        a.cfg snmp-server community § RO⏎
        .netrc machine example.org login me password §⏎
        .pgpass db:5432:shop:me:§⏎
        db_password.txt §⏎
        a.service Environment="DB_PASSWORD=§"
        a.toml passwort = "§"
        a.yml pw: §⏎
        a.yml - name: DB_PASSWORD⏎  value: §⏎- name: MODE⏎  value: shown⏎
        a.yml - name: MODE⏎  value: shown⏎- value: "§"⏎  name: DB_PASSWORD⏎
        a.yml DbPassword:⏎  Type: String⏎  Default: §⏎Size:⏎  Default: shown⏎
        a.yml data:⏎  a: §⏎  b: |⏎    §⏎kind: Secret⏎---⏎kind: ConfigMap⏎data:⏎  a: shown⏎
        a.json {⏎  "kind": "Secret",⏎  "stringData": {⏎    "a": "§"⏎  }⏎}
        a.json [{"ParameterKey": "DbPassword", "ParameterValue": "§"}, {"name": "a", "value": "shown"}]
        a.json {"adminPassword": {"value": "§"}, "size": {"value": "shown"}}
        a.tf variable "db_password" {⏎  type = string⏎  default = "§"⏎}
        a.tf resource "a" "b" {⏎  name  = "/shop/db/password"⏎  type = "SecureString"⏎  value = "§"⏎}
        a.xml <add value="§" key="SmtpPassword"/>
        a.xml <property name="password">⏎  <value>§</value>⏎</property>
        a.xml <Password plain="true"><![CDATA[§]]></Password>
        a.xml <string name="api_key">§</string>
        a.plist <key>Password</key>⏎<string>§</string>
        a.csv name,password,role⏎"a, b",§,admin⏎c,"§",guest⏎
        a.tsv name⇥pwd⏎a⇥§⏎
        a.md | User | Password |⏎|---|---|⏎| me | `§` |⏎
        a.txt HOST   USER   PASSWORD⏎db     me     §⏎
        a.md **Password:** §⏎
        a.md The password is `§`.
        a.ipynb "connect(user=\"me\", password=\"§\")\n",
        a.log POST /session user=me&password=§ 200
        a.http Set-Cookie: id=§; Path=/shop
        a.py ssh.connect(host, 22, 'deploy', '§')
        a.py oracle.open("me/§@db:1521/shop")
        a.py oracle.connect("me/§@db/shop")
        a.py if password != "§":
        a.py DB_PASSWORD_EU = f"§"
        a.py open_shop("admin", "§")
        a.js btoa('admin:§')
        a.c static const char password[32] = "§";
        a.c #define WIFI_PASS "§"
        a.go smtp.PlainAuth("", "me@example.org", "§", "example.org")
        a.java @Value("${db.password:§}")
        a.erl {password, "§"}.
        a.sql UPDATE people SET password = MD5('§');
        a.yml password: &shared §⏎
        a.yml password: {{ .Values.a | default "§" }}
        a.xml <wsse:Password Type="text">§</wsse:Password>
        a.html <input type="password" value="§">
        a.sh snmpwalk -v2c -c § host"#,
    );
    check(&["correct horse battery staple"], "a.yml passphrase: §⏎\na.py MNEMONIC = '§'\na.ini password = §⏎");
    check(
        &["marmalade", "plum-orchard-gate"],
        r#"a.ts jwt.sign({ id }, '§', { expiresIn: '7d' })
        a.js createHmac('sha256', '§').digest('base64url')
        a.py hmac.new(b"§", body, "sha256")
        a.ino WiFi.begin("Office", "§");"#,
    );
    check(
        &["our phrase for signing"],
        r#"a.cs new SymmetricSecurityKey(Encoding.UTF8.GetBytes("§"))
        a.java new SecretKeySpec("§".getBytes(), "AES")
        a.go key := []byte("§")
        a.go sessions.NewCookieStore([]byte("§"))"#,
    );
    check(&["qkzv hwpe rmtd xbna"], "a.py SMTP('me@example.org', '§')");
    check(&[&drawn(HEX, 32, 1)], "a.py api_hash = '§'");
    check(&[&["174,47,154,16"; 16].join(",")], "id.json [§]⏎");
    check(&["marmalade"], "a.sh smbclient //files/a -U me%§");
    check(&["48213907"], "a.json {\"password\": §}\na.py PIN = '§'");
    check(&["$ecret123", "a/b9#Zk"], "a.py password = '§'\na.txt amqp://me:§@example.org/a");
    check(&[&format!("$2b$12${}", drawn(MIXED, 53, 1))], "a.txt me:§⏎");
    check(&[&["0x3f, 0xa1"; 8].join(", ")], "a.c uint8_t aes_key[16] = {⏎  §⏎};");
}

#[test]
fn what_looks_like_a_password_is_hidden_near_signing_in() {
    check(
        &["Winter2031", "s3cr3tpw", "blue#Fox7", "R0botFrame"],
        r#"a.py USERS = {⏎    "me": "§",⏎}
        a.py API_KEYS = [⏎    '§',⏎]
        a.py cipher = AES.new(b"§")
        a.js jwt.sign(claims, '§')
        a.js app.use(cookieParser('§'))
        a.js cy.get('#password').type('§')
        a.java conn.bind("cn=me", "§");
        a.yml passwords:⏎- §⏎- §⏎
        a.yml credentials:⏎  shop: §⏎
        a.tf resource "kubernetes_secret" "a" {⏎  data = {⏎    b = "§"⏎  }⏎}
        a.bat net use Z: \\files\a /user:me §
        a.sh tool sync -u me -p §
        a.exp expect "password:"⏎send "§\r"
        a.md Log in as admin / § on staging.
        a.md | Password | § |
        a.cfg username me privilege 15 secret 0 §
        a.toml [passwords]⏎me = "§"⏎[hosts]⏎a = "web2031"
        a.md ## Password⏎⏎§⏎
        a.yml - --password⏎- §⏎
        a.txt 密码：§
        chap-secrets me * § *
        userlist.txt "me" "§"
        a.cs new X509Certificate2("a.pfx", "§");
        a.py bot = ShopBot('me', '§')
        a.py open_box("me@example.org", "§")
        a.py child.expect('password:')⏎child.sendline('§')
        a.sh ftp -n example.org <<E⏎user me §⏎E
        a.js app.use(cookieParser('§'))
        a.rs // the root password was §"#,
    );
    check(&[&uuid()], "a.yml HEROKU_API_KEY: §\na.sh curl https://example.org/hooks/§");
}

#[test]
fn a_person_sees_ids_in_their_usual_places() {
    check(
        &[&drawn(HEX, 40, 1)],
        r#"a.yml - name: Get a token⏎  uses: acme/app-token@¶⏎
        a.toml a = { git = "https://example.org/a", rev = "¶" }
        a.md This reverts ¶. See https://example.org/a/commit/¶
        .git-blame-ignore-revs ¶⏎
        a.py token = read()⏎commit = '¶'⏎x = '§'"#,
    );
    check(
        &[&drawn(HEX, 64, 1)],
        "Dockerfile FROM mysql@sha256:¶\nCargo.lock checksum = \"¶\"\na.txt a==1 --hash=sha256:¶",
    );
    check(
        &[&format!("{}==", drawn(MIXED, 86, 1))],
        "yarn.lock js-tokens@4:⏎  integrity sha512-¶\ngo.sum a v1.0.0 h1:¶",
    );
    check(&[&uuid()], "a.sln Project(\"{¶}\")\na.py user_id = '¶'");
}

#[test]
fn ordinary_code_stays_in_sight() {
    check(
        &[""],
        r#"a.java connect("TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256", "ECDHE-RSA-AES128-GCM-SHA256");
        a.java Cipher.getInstance("AES/GCM/NoPadding"); keys("PBKDF2WithHmacSHA256", "ssl_sign_ecdsa_secp256r1_sha256");
        a.java /** See {@link Http2Connection#local()} for the user. */ long key = 0xff51afd7ed558ccdL;
        a.py PASSWORD_RULE = r"^(?=.*[A-Z])(?=.*\d)[A-Za-z0-9!@#$%^&*]{8,}$"
        a.py sign("%Y-%m-%dT%H:%M:%S", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
        a.py ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
        a.py connect(host="db1.example.org", charset="utf8mb4", region="us-east-1", password=password)
        a.py secret = get_secret("shop"); token = 'identifier'; fields = ['password', 'email']
        a.py def login(user,⏎          password,⏎          host):⏎    button.connect("clicked", run)
        go.mod example.org/a v0.0.0-20180228061459-e0a39a4cb421
        a.py PASSWORD_FIELD = 'identifier'; make(password=p, role='reviewer')⏎css = 'text-gray-500'
        a.c __m256i key = _mm256_cvtepu8_epi32(glTexImage2DMultisample);
        a.js const labels = {password: 'Enter your password'}; API_KEY = 'X-Api-Key'; use('npm:@a/b@1.2.3')
        a.sh mkdir -p build; docker run -u me -p 8080:80 a; mysql -p shop; git clone git@example.org:a/b
        a.yml existingSecret: shop-db-v2⏎target: x86_64-unknown-linux-gnu⏎
        a.yml - name: DB_PASSWORD⏎  valueFrom:⏎    secretKeyRef: {name: db, key: password}⏎- name: A⏎  value: shown⏎
        a.py fail('Do not pass "subdomain" with it')⏎# Read for a pin: requirements.txt⏎
        a.py hint = "Pass `--full-trace` to see all frames."
        yarn.lock "@scope/linux-arm@npm:0.18.20, @scope/widget@npm:2, @scope/member@workspace:1.x":
        a.md Give a user, password, host⏎and then, if asked, more. Write to mailto:me@example.org."#,
    );
}

#[test]
fn structure_makes_findings_and_ciphertext_or_a_secrets_name_makes_none() {
    let count = |path: &str, text: &str| reviewed(&[], &[(path, text)]).findings.len();
    let (value, random) = ("Zk4!vR9q-Lw27xTb", drawn(MIXED, 32, 1));
    let reported = [
        ("a.tf", format!("variable \"db_password\" {{\n  sensitive = true\n  default   = \"{value}\"\n}}\n")),
        ("a.yml", format!("kind: Secret\nstringData:\n  dsn: {value}\n  host: db-7.example.org\n")),
        ("a.yml", "kind: Secret\ndata:\n  dsn: V2ludGVyMjAzMSE=\n  mode: cmVhZC1vbmx5\n".to_owned()),
        ("a.csv", format!("name,password\nme,{value}\n")),
        ("a.xml", format!("<add value=\"{value}\" key=\"Password\"/>")),
        ("a.txt", format!("ghs_12345_eyJ{random}.eyJ{random}.{random}-{random}")),
        ("a.txt", format!("lin_api_{}", drawn(MIXED, 40, 2))),
    ];
    for (path, text) in reported {
        assert_eq!(count(path, &text), 1, "{text}");
    }
    let quiet = [
        ("a.yml", format!("password: ENC[AES256_GCM,data:{random},type:str]\n")),
        ("a.yml", format!("kind: Secret\ndata:\n  a: ENC[AES256_GCM,data:{random},type:str]\n")),
        ("a.env", format!("DB_PASSWORD=ENC[AES256_GCM,data:{random}]\nAPI_KEY=\"encrypted:{random}\"\n")),
        ("a.yml", format!("kind: SealedSecret\nspec:\n  encryptedData:\n    password: Ag{}\n", drawn(MIXED, 680, 1))),
        ("a.properties", format!("a.password=ENC({random})\nb.password={{cipher}}{random}\n")),
        ("a.sh", format!("run --password ENC({random})\n")),
        ("a.json", format!("{{\"encrypted_password\": \"{random}\"}}")),
        ("a.yml", "existingSecret: shop-db-2031\nsecret: prod/shop/db1\nsecretKey: db-password-v2\n".to_owned()),
        ("a.py", format!("client = Client('{random}')\nlogin('me', '{value}')")),
    ];
    for (path, text) in quiet {
        assert_eq!(count(path, &text), 0, "{text}");
    }
}

#[test]
fn any_text_gives_pieces_that_lie_within_one_line() {
    let random = drawn(MIXED, 24, 1);
    let parts: Vec<&str> =
        "password|api_key|login|mysql| -p| -u |kind: Secret|data:|name|value|VALUES |${|:-|Winter2031!|é|\u{a0}|\
                            =|: |\"|'|`|\\|\n|\r\n|\n  |- |<|>|</|://|@|a:b|(|)|{|}|,|\t| |**|/*|<<AB|%|.|/|a.org"
            .split('|')
            .chain([&*random, "|"])
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..random.usize(1..16)).map(|_| *random.choice(&parts).unwrap()).collect();
        let path = *random.choice(&["a.py", "a.yml", "a.csv", "a.md", ".pgpass"]).unwrap();
        for piece in Source::new(Some(&path.into()), &text).scan().into_iter().flat_map(|secret| secret.pieces) {
            assert!(text.get(piece).is_some_and(|piece| !piece.is_empty() && !piece.contains('\n')), "{path} {text:?}");
        }
    }
}
