suite:
  id: java-security-suite
  policy_id: java-security
  cases:
    - id: java-unsafe-deserialization
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Object order = new XStream().fromXML(text);
              }
            }
    - id: java-unsafe-deserialization-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                XStream reader = new XStream();
                reader.allowTypesByWildcard(new String[] {"shop.**"});
              }
            }
    - id: java-deserialization-request-stream
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(HttpServletRequest in, HttpServletResponse out) throws Exception {
                new ObjectInputStream(in.getInputStream()).readObject();
              }
            }
    - id: java-deserialization-request-stream-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(HttpServletRequest in, HttpServletResponse out) throws Exception {
                new ObjectInputStream(cache.open()).readObject();
              }
            }
    - id: java-jwt-unverified-parse
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                String user = JWT.decode(header).getSubject();
              }
            }
    - id: java-jwt-unverified-parse-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                String key = JWT.decode(header).getKeyId();
                verifierFor(key).verify(header);
              }
            }
    - id: java-path-traversal-request-data
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                Path report = reports.resolve(input).normalize();
                Files.delete(report);
              }
            }
    - id: java-path-traversal-request-data-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                Path report = reports.resolve(input).normalize();
                if (!report.startsWith(reports)) {
                  throw new SecurityException();
                }
                Files.delete(report);
              }
            }
    - id: java-command-injection
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                List<String> line = new ArrayList<>();
                line.add(input);
                new ProcessBuilder(line).start();
              }
            }
    - id: java-command-injection-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam long input) throws Exception {
                new ProcessBuilder("kill", "" + input).start();
              }
            }
    - id: java-code-injection
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            import groovy.lang.GroovyShell;
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                new GroovyShell().evaluate(input);
              }
            }
    - id: java-code-injection-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                rules.evaluate(input);
              }
            }
    - id: java-unsafe-reflection
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                service.getClass().getMethod(input).invoke(service);
              }
            }
    - id: java-unsafe-reflection-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                if (Set.of("start", "stop").contains(input)) service.getClass().getMethod(input);
              }
            }
    - id: java-xxe-parser
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                XMLInputFactory xml = XMLInputFactory.newFactory();
              }
            }
    - id: java-xxe-parser-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                XMLInputFactory xml = XMLInputFactory.newFactory();
                xml.setProperty(XMLInputFactory.SUPPORT_DTD, false);
              }
            }
    - id: java-xml-decoder
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Object saved = new XMLDecoder(stream).readObject();
              }
            }
    - id: java-xml-decoder-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                String advice = "never call new XMLDecoder(stream)";
              }
            }
    - id: java-ssrf-request-url
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                new URL(input).openStream();
              }
            }
    - id: java-ssrf-request-url-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                String url = "https://stock.example/items/" + input;
                new URL(url).openStream();
              }
            }
    - id: java-zip-slip
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                for (JarEntry item : items) Files.copy(jar.getInputStream(item), into.resolve(item.getName()));
              }
            }
    - id: java-zip-slip-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                ZipEntry item = zip.getNextEntry();
                File out = new File(into, item.getName());
                String real = out.getCanonicalPath();
                if (!real.startsWith(base)) return;
                new FileOutputStream(out);
              }
            }
    - id: java-ldap-injection
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            import javax.naming.directory.*;
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                directory.search(base, "(cn=" + input + ")", scope);
              }
            }
    - id: java-ldap-injection-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            import javax.naming.directory.*;
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                directory.search(base, "(cn={0})", new Object[] {input}, scope);
              }
            }
    - id: java-xpath-injection
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            import javax.xml.xpath.*;
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                paths.compile("/staff[@id=" + input + "]");
              }
            }
    - id: java-response-header-injection
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(HttpServletRequest in, HttpServletResponse out) throws Exception {
                out.setHeader("Content-Language", in.getParameter("lang"));
              }
            }
    - id: java-response-header-injection-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(HttpServletRequest in, HttpServletResponse out) throws Exception {
                out.setHeader("X-Name", URLEncoder.encode(in.getParameter("n"), UTF_8));
              }
            }
    - id: java-xss-writer
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(HttpServletRequest in, HttpServletResponse out) throws Exception {
                PrintWriter page = out.getWriter();
                page.println(in.getQueryString());
              }
            }
    - id: java-xss-writer-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(HttpServletRequest in, HttpServletResponse out) throws Exception {
                out.getWriter().println(Encode.forHtml(in.getQueryString()));
              }
            }
    - id: java-session-trust-boundary
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(HttpServletRequest in, HttpServletResponse out) throws Exception {
                in.getSession().setAttribute("team", in.getParameter("team"));
              }
            }
    - id: java-session-trust-boundary-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                session.setAttribute("team", teams.findByName(input));
              }
            }
    - id: java-regex-redos
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                title.replaceAll(input, "");
              }
            }
    - id: java-regex-redos-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                input.replaceAll("[a-z]", "");
              }
            }
    - id: java-mail-header-injection
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            import org.springframework.mail.SimpleMailMessage;
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                mail.setFrom(input);
              }
            }
    - id: java-mail-header-injection-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                ticket.setSubject(input);
              }
            }
    - id: crypto-weak-cipher
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Cipher.getInstance("AES");
              }
            }
    - id: crypto-weak-cipher-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Cipher.getInstance("AES/GCM/NoPadding");
                KeyGenerator.getInstance("AES");
              }
            }
    - id: crypto-weak-password-hash
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                MessageDigest sha = MessageDigest.getInstance("SHA-256");
                byte[] raw = newPassword.getBytes();
                sha.update(raw);
              }
            }
    - id: crypto-weak-password-hash-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                MessageDigest.getInstance("SHA-256").digest(upload);
              }
            }
    - id: crypto-insecure-random
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Random dice = new Random();
                long sessionToken = dice.nextLong();
              }
            }
    - id: crypto-insecure-random-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Random dice = new SecureRandom();
                long sessionToken = dice.nextLong();
              }
            }
    - id: crypto-tls-trust-all
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                connection.setHostnameVerifier((host, session) -> true);
              }
            }
    - id: crypto-tls-trust-all-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                connection.setHostnameVerifier((host, session) -> host.equals(expected));
              }
            }
    - id: crypto-legacy-tls
      category: trigger
      execute:
        expect: block
        files:
          application.properties: |
            server.ssl.enabled-protocols=TLSv1.1,TLSv1.2
    - id: crypto-legacy-tls-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          application.properties: |
            server.ssl.enabled-protocols=TLSv1.2,TLSv1.3
    - id: crypto-static-iv-or-salt
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                byte[] start = new byte[16];
                new IvParameterSpec(start);
              }
            }
    - id: crypto-static-iv-or-salt-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                byte[] start = new byte[16];
                source.nextBytes(start);
                new IvParameterSpec(start);
              }
            }
    - id: crypto-short-key
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                new PBEKeySpec(chars, salt, 1000, 256);
              }
            }
    - id: crypto-short-key-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                new PBEKeySpec(chars, salt, 600_000, 256);
              }
            }
    - id: crypto-hardcoded-credential
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              private static final String DB_PASSWORD = "tulip-42";
            }
    - id: crypto-hardcoded-credential-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              String PASSWORD_FIELD = "pw";
              String secret = "${app.secret}";
            }
          src/test/java/Job.java: |
            class Job {
              String password = "tulip-42";
            }
    - id: crypto-securerandom-fixed-seed
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                new SecureRandom("fixed".getBytes());
              }
            }
    - id: crypto-weak-signature-algorithm
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Signature.getInstance("SHA1withDSA");
              }
            }
    - id: crypto-weak-signature-algorithm-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Signature.getInstance("SHA256withRSA");
              }
            }
    - id: java-cors-wildcard-credentials
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                registry.addMapping("/api").allowedOrigins("*").allowCredentials(true);
              }
            }
    - id: java-cors-wildcard-credentials-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                registry.addMapping("/api").allowedOrigins("*");
              }
            }
    - id: java-actuator-wildcard-exposure
      category: trigger
      execute:
        expect: block
        files:
          application.yml: |
            version: @project.version@
            management:
              endpoints.web.exposure:
                include:
                  - "*"
    - id: java-actuator-wildcard-exposure-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          application.properties: |
            # management.endpoints.web.exposure.include=*
            management.endpoints.web.exposure.exclude=*
    - id: spring-csrf-disabled
      category: trigger
      execute:
        expect: block
        files:
          Web.kt: |
            import org.springframework.security.web.SecurityFilterChain;
            fun chain() = http { csrf { disable() } }
    - id: spring-csrf-disabled-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            import org.springframework.security.web.SecurityFilterChain;
            class Job {
              void run() throws Exception {
                http.csrf(withDefaults()).logout(out -> out.disable());
              }
            }
    - id: spring-permit-all-catchall
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            import org.springframework.security.web.SecurityFilterChain;
            class Job {
              void run() throws Exception {
                rules.requestMatchers("/**").permitAll();
              }
            }
    - id: spring-permit-all-catchall-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            import org.springframework.security.web.SecurityFilterChain;
            class Job {
              void run() throws Exception {
                http.securityMatcher("/docs/**").authorizeHttpRequests(rules -> rules.anyRequest().permitAll());
              }
            }
    - id: spring-weak-password-encoder
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                encoder = new MessageDigestPasswordEncoder("MD5");
              }
            }
    - id: spring-spel-injection
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                parser.parseExpression("name == " + input);
              }
            }
    - id: spring-open-redirect
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            @Controller
            class Api {
              @GetMapping View handle(@RequestParam String input) throws Exception {
                return new RedirectView(input);
              }
            }
    - id: spring-open-redirect-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            @Controller
            class Api {
              @GetMapping String handle(@RequestParam String input) throws Exception {
                return "redirect:/orders/" + input;
              }
            }
    - id: spring-view-name-injection
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            @Controller
            class Api {
              @GetMapping String handle(@RequestParam String input) throws Exception {
                return input + "/index";
              }
            }
    - id: spring-view-name-injection-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            @RestController
            class Api {
              @GetMapping String handle(@RequestParam String input) throws Exception {
                return "Hello " + input;
              }
            }
    - id: spring-plaintext-secret-property
      category: trigger
      execute:
        expect: block
        files:
          application-prod.yml: |
            mail:
              password: tulip-42
    - id: spring-plaintext-secret-property-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          application.properties: |
            mail.password=${MAIL_PASSWORD}
            mail.token-uri=/token
          messages.properties: |
            login.password=Password
    - id: spring-h2-console-remote
      category: trigger
      execute:
        expect: block
        files:
          application.properties: |
            spring.h2.console.settings.webAllowOthers: true
    - id: spring-error-details-exposed
      category: trigger
      execute:
        expect: block
        files:
          application.properties: |
            server.error.include-stacktrace=ALWAYS
    - id: spring-actuator-sensitive-values
      category: trigger
      execute:
        expect: block
        files:
          application.yml: |
            management.endpoints.web.exposure.include: [health, env]
    - id: spring-actuator-sensitive-values-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          application.properties: |
            management.endpoints.web.exposure.include=health,info
    - id: spring-security-debug
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            import org.springframework.security.web.SecurityFilterChain;
            class Job {
              void run() throws Exception {
                customizer = web -> web.debug(true);
              }
            }
    - id: spring-session-fixation-disabled
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            import org.springframework.security.web.SecurityFilterChain;
            class Job {
              void run() throws Exception {
                http.sessionManagement(s -> s.sessionFixation().none());
              }
            }
    - id: spring-security-headers-disabled
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            import org.springframework.security.web.SecurityFilterChain;
            class Job {
              void run() throws Exception {
                http.headers(h -> h.frameOptions(FrameOptionsConfig::disable));
              }
            }
    - id: spring-security-headers-disabled-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            import org.springframework.security.web.SecurityFilterChain;
            class Job {
              void run() throws Exception {
                http.headers(h -> h.cacheControl(c -> c.disable()));
              }
            }
    - id: spring-insecure-session-cookie
      category: trigger
      execute:
        expect: block
        files:
          application.properties: |
            server.servlet.session.cookie.secure=false
    - id: spring-devtools-remote
      category: trigger
      execute:
        expect: block
        files:
          application.properties: |
            spring.devtools.remote.secret=${REMOTE}
    - id: jakarta-open-redirect
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(HttpServletRequest in, HttpServletResponse out) throws Exception {
                out.sendRedirect(in.getHeader("Referer"));
              }
            }
    - id: jakarta-open-redirect-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(HttpServletRequest in, HttpServletResponse out) throws Exception {
                out.sendRedirect("/search?q=" + in.getParameter("q"));
              }
            }
    - id: jakarta-forward-request-path
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(HttpServletRequest in, HttpServletResponse out) throws Exception {
                in.getRequestDispatcher("/" + in.getPathInfo()).include(in, out);
              }
            }
    - id: jakarta-cors-wildcard-credentials
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                headers.add("Access-Control-Allow-Origin", "*");
                headers.add("Access-Control-Allow-Credentials", "true");
              }
            }
    - id: jakarta-cors-wildcard-credentials-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                headers.add("Access-Control-Allow-Origin", "*");
              }
            }
    - id: jakarta-directory-listing
      category: trigger
      execute:
        expect: block
        files:
          jetty.xml: |
            <Configure><Set name="dirAllowed">true</Set></Configure>
    - id: jakarta-http-method-constraint
      category: trigger
      execute:
        expect: block
        files:
          web.xml: |
            <web-app><web-resource-collection><http-method>PUT</http-method></web-resource-collection></web-app>
    - id: jakarta-http-method-constraint-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          web.xml: |
            <web-app><deny-uncovered-http-methods/><web-resource-collection><http-method>PUT</http-method></web-resource-collection></web-app>
    - id: jakarta-struts-ognl
      category: trigger
      execute:
        expect: block
        files:
          struts.properties: |
            struts.ognl.allowStaticMethodAccess=true
    - id: jakarta-struts-ognl-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          struts.xml: |
            <struts><!-- <constant name="struts.devMode" value="true"/> --></struts>
    - id: jakarta-insecure-cookie
      category: trigger
      execute:
        expect: block
        files:
          web.xml: |
            <web-app><cookie-config><secure>false</secure></cookie-config></web-app>
    - id: jakarta-security-disabled
      category: trigger
      execute:
        expect: block
        files:
          application.properties: |
            micronaut.security.enabled=false
    - id: java-sqli-mybatis-interpolation
      category: trigger
      execute:
        expect: block
        files:
          Pets.xml: |
            <mapper><select id="all">select * from pets order by ${by}</select></mapper>
    - id: java-sqli-mybatis-interpolation-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Pets.xml: |
            <mapper><!-- not ${id} --><select id="one">select * from pets where id = #{id}</select></mapper>
    - id: persistence-sql-string-concat
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            import java.sql.*;
            class Job {
              void run() throws Exception {
                StringBuilder sql = new StringBuilder("select * from pets");
                sql.append(" where kind = ").append(kind);
                db.prepareStatement(sql.toString());
              }
            }
    - id: persistence-sql-string-concat-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            import java.sql.*;
            class Job {
              void run() throws Exception {
                String table = "pets";
                jdbc.query("select * from " + table + " where name like ?", rows, "%" + name + "%");
                pool.execute(() -> log("update " + name));
              }
            }
    - id: persistence-jdbc-url-unsafe
      category: trigger
      execute:
        expect: block
        files:
          application.properties: |
            db.url=jdbc:mysql://db.example/shop?useSSL=false
    - id: persistence-jdbc-url-unsafe-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          application.properties: |
            db.url=jdbc:mysql://localhost:3306/shop?useSSL=false
    - id: persistence-destructive-ddl
      category: trigger
      execute:
        expect: block
        files:
          persistence.xml: |
            <persistence><property name="hibernate.hbm2ddl.auto" value="create-drop"/></persistence>
    - id: persistence-destructive-ddl-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          application.yml: |
            spring.jpa.hibernate.ddl-auto: validate
            ---
            spring.config.activate.on-profile: dev
            spring.jpa.hibernate.ddl-auto: create
          application.properties: |
            %test.quarkus.hibernate-orm.database.generation=drop-and-create
    - id: persistence-nosql-injection
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            import org.bson.Document;
            class Job {
              void run() throws Exception {
                pets.find(Document.parse("{name: '" + name + "'}"));
              }
            }
    - id: java-xss-unescaped-template
      category: trigger
      execute:
        expect: block
        files:
          page.ftlh: |
            <h1>${title?no_esc}</h1>
    - id: java-xss-unescaped-template-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          page.jsp: |
            <%-- <%= title %> --%>
          page.mustache: |
            <h1>{{title}}</h1>
    - id: templates-ssti-request-template
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            import org.apache.velocity.app.Velocity;
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                Velocity.evaluate(model, page, "mail", input);
              }
            }
    - id: templates-ssti-request-template-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            import org.apache.velocity.app.Velocity;
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                model.put("name", input);
                Velocity.evaluate(model, page, "mail", "Hello $name");
              }
            }
    - id: templates-autoescape-disabled
      category: trigger
      execute:
        expect: block
        files:
          page.peb: |
            {% autoescape false %}{{ bio }}{% endautoescape %}
    - id: templates-freemarker-unsafe-builtins
      category: trigger
      execute:
        expect: block
        files:
          page.ftl: |
            <#assign helper = "shop.Helper"?new()>
    - id: templates-include-request-path
      category: trigger
      execute:
        expect: block
        files:
          page.jsp: |
            <jsp:include page="${param.tab}.jsp"/>
    - id: logging-log4j-lookups
      category: trigger
      execute:
        expect: block
        files:
          log4j2.xml: |
            <Configuration><PatternLayout pattern="%m{lookups}%n"/></Configuration>
    - id: logging-sensitive-data
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                logger.debug("signed in with " + account.getAccessToken());
              }
            }
    - id: logging-sensitive-data-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                logger.debug("{} characters, page {}", password.length(), nextPageToken);
              }
            }
    - id: logging-stacktrace-to-response
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                response.sendError(500, ExceptionUtils.getStackTrace(failure));
              }
            }
    - id: logging-stacktrace-to-response-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                failure.printStackTrace();
              }
            }
    - id: logging-injection
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                LOG.warn("no such user: " + input);
              }
            }
    - id: logging-injection-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                LOG.warn("no such user: " + input.replaceAll("[\r\n]", "_"));
              }
            }
    - id: build-insecure-repository
      category: trigger
      execute:
        expect: block
        files:
          pom.xml: |
            <project><repository><url>http://artifacts.example/m2</url></repository></project>
    - id: build-insecure-repository-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          pom.xml: |
            <project><url>http://shop.example</url><repository><url>http://localhost:8081/m2</url></repository></project>
    - id: build-checksum-disabled
      category: trigger
      execute:
        expect: block
        files:
          gradle.properties: |
            org.gradle.dependency.verification=off
    - id: build-dynamic-version
      category: trigger
      execute:
        expect: block
        files:
          pom.xml: |
            <project><dependency><groupId>shop</groupId><artifactId>core</artifactId><version>[2.0,)</version></dependency></project>
    - id: build-dynamic-version-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          pom.xml: |
            <project><dependency><groupId>shop</groupId><artifactId>core</artifactId><version>[2.0,3.0)</version></dependency></project>
    - id: build-vulnerable-dependency
      category: trigger
      execute:
        expect: block
        files:
          build.gradle: |
            def text = '1.9'
            dependencies { implementation "org.apache.commons:commons-text:${text}" }
    - id: build-vulnerable-dependency-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          build.gradle: |
            dependencies {
              implementation 'org.apache.commons:commons-text:1.10.0'
              implementation 'org.yaml:snakeyaml'
            }
    - id: version-catalog
      category: trigger
      execute:
        expect: block
        files:
          gradle/libs.versions.toml: |
            [versions]
            h2 = "1.4.200"
            [libraries]
            h2 = { module = "com.h2database:h2", version.ref = "h2" }
    - id: android-webview-js-bridge
      category: trigger
      execute:
        expect: block
        files:
          Page.kt: |
            view.settings.javaScriptEnabled = true
            view.addJavascriptInterface(bridge, "app")
    - id: android-webview-js-bridge-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Page.kt: |
            view.addJavascriptInterface(bridge, "app")
    - id: android-ssl-error-ignored
      category: trigger
      execute:
        expect: block
        files:
          Client.kt: |
            override fun onReceivedSslError(v: WebView, h: SslErrorHandler?, e: SslError) {
              h?.proceed()
            }
    - id: android-ssl-error-ignored-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                chain.proceed();
              }
            }
    - id: android-world-accessible-file
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                openFileOutput("notes", MODE_WORLD_WRITEABLE);
              }
            }
    - id: android-manifest-debuggable
      category: trigger
      execute:
        expect: block
        files:
          AndroidManifest.xml: |
            <manifest><application android:debuggable="true"/></manifest>
    - id: android-manifest-debuggable-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          app/src/debug/AndroidManifest.xml: |
            <manifest><application android:debuggable="true"/></manifest>
    - id: android-manifest-allow-backup
      category: trigger
      execute:
        expect: block
        files:
          AndroidManifest.xml: |
            <manifest><application android:allowBackup="true"/></manifest>
    - id: android-manifest-allow-backup-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          AndroidManifest.xml: |
            <manifest><application android:allowBackup="true" android:dataExtractionRules="@xml/backup"/></manifest>
    - id: android-cleartext-traffic
      category: trigger
      execute:
        expect: block
        files:
          net.xml: |
            <network-security-config><base-config cleartextTrafficPermitted="true"/></network-security-config>
    - id: android-trust-user-certs
      category: trigger
      execute:
        expect: block
        files:
          net.xml: |
            <network-security-config><base-config><trust-anchors><certificates src="user"/></trust-anchors></base-config></network-security-config>
    - id: android-trust-user-certs-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          net.xml: |
            <network-security-config><debug-overrides><trust-anchors><certificates src="user"/></trust-anchors></debug-overrides></network-security-config>
    - id: android-exported-component
      category: trigger
      execute:
        expect: block
        files:
          AndroidManifest.xml: |
            <manifest><service android:exported="true"/><service android:permission="shop.SYNC"/></manifest>
    - id: android-exported-component-avoided
      category: negative_trigger
      execute:
        expect: allow
        files:
          AndroidManifest.xml: |
            <manifest><service android:exported="true" android:permission="shop.SYNC"/></manifest>
    - id: bugs-string-identity-comparison
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-string-identity-comparison": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                if (state != "done") poll();
              }
            }
    - id: bugs-string-identity-comparison-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-string-identity-comparison": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                if (letter == 'd') poll();
              }
            }
    - id: bugs-equals-without-hashcode
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-equals-without-hashcode": "deny"}}}}
        files:
          Job.java: |
            class Job {
              public int hashCode() { return id; }
            }
    - id: bugs-equals-without-hashcode-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-equals-without-hashcode": "deny"}}}}
        files:
          Job.java: |
            class Job {
              public int hashCode() { return id; }
              public boolean equals(Object other) { return other == this; }
            }
    - id: bugs-equals-non-object-parameter
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-equals-non-object-parameter": "deny"}}}}
        files:
          Job.java: |
            class Job {
              public boolean equals(Job other) { return true; }
            }
    - id: bugs-equals-non-object-parameter-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-equals-non-object-parameter": "deny"}}}}
        files:
          Job.java: |
            class Job {
              public boolean equals(final Object other) { return true; }
            }
    - id: bugs-bigdecimal-double-constructor
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-bigdecimal-double-constructor": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                rate = new BigDecimal(1.25);
              }
            }
    - id: bugs-bigdecimal-double-constructor-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-bigdecimal-double-constructor": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                rate = new BigDecimal("1.25");
              }
            }
    - id: bugs-nan-comparison
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-nan-comparison": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                if (Float.NaN != mean) show();
              }
            }
    - id: bugs-ignored-return-value
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-ignored-return-value": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                name.toLowerCase();
              }
            }
    - id: bugs-ignored-return-value-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-ignored-return-value": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                name = name.toLowerCase();
                show(name.trim());
                return name.trim();
              }
            }
    - id: bugs-boolean-assignment-in-condition
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-boolean-assignment-in-condition": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                while (done = false) poll();
              }
            }
    - id: bugs-boolean-assignment-in-condition-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-boolean-assignment-in-condition": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                while (done == false) poll();
              }
            }
    - id: bugs-array-tostring
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-array-tostring": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                int[] sizes = read();
                show("sizes: " + sizes);
              }
            }
    - id: bugs-array-tostring-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-array-tostring": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                int[] sizes = read();
                show("sizes: " + sizes.length);
              }
            }
    - id: bugs-thread-run-instead-of-start
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-thread-run-instead-of-start": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Thread worker = make();
                worker.run();
              }
            }
    - id: bugs-self-assignment
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-self-assignment": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                count = count;
              }
            }
    - id: bugs-self-assignment-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-self-assignment": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                this.count = count;
              }
            }
    - id: bugs-math-abs-of-hashcode-or-random
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-math-abs-of-hashcode-or-random": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                slot = Math.abs(dice.nextInt()) % 8;
              }
            }
    - id: bugs-integer-division-to-double
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-integer-division-to-double": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                float third = 1 / 3;
              }
            }
    - id: bugs-integer-division-to-double-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"bugs": {"rules": {"bugs-integer-division-to-double": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                float third = 1f / 3;
              }
            }
    - id: concurrency-static-date-format
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"concurrency": {"rules": {"concurrency-static-date-format": "deny"}}}}
        files:
          Job.java: |
            class Job {
              static DateFormat day = make();
            }
    - id: concurrency-static-date-format-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"concurrency": {"rules": {"concurrency-static-date-format": "deny"}}}}
        files:
          Job.java: |
            class Job {
              DateFormat day = make();
            }
    - id: concurrency-double-checked-locking
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"concurrency": {"rules": {"concurrency-double-checked-locking": "deny"}}}}
        files:
          Job.java: |
            class Job {
              Pool pool;
              void start() {
                if (pool == null) { synchronized (Job.class) { if (pool == null) pool = make(); } }
              }
            }
    - id: concurrency-double-checked-locking-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"concurrency": {"rules": {"concurrency-double-checked-locking": "deny"}}}}
        files:
          Job.java: |
            class Job {
              volatile Pool pool;
              void start() {
                if (pool == null) { synchronized (Job.class) { if (pool == null) pool = make(); } }
              }
            }
    - id: concurrency-synchronization-on-shared-lock
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"concurrency": {"rules": {"concurrency-synchronization-on-shared-lock": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Integer guard = 0;
                synchronized (guard) { work(); }
              }
            }
    - id: concurrency-empty-synchronized-block
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"concurrency": {"rules": {"concurrency-empty-synchronized-block": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                synchronized (this) {}
              }
            }
    - id: concurrency-wait-not-in-loop
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"concurrency": {"rules": {"concurrency-wait-not-in-loop": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                if (empty) queue.wait(50);
              }
            }
    - id: concurrency-wait-not-in-loop-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"concurrency": {"rules": {"concurrency-wait-not-in-loop": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                while (empty) queue.wait(50);
              }
            }
    - id: concurrency-sleep-in-synchronized
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"concurrency": {"rules": {"concurrency-sleep-in-synchronized": "deny"}}}}
        files:
          Job.java: |
            class Job {
              synchronized void pause() throws Exception { Thread.sleep(5); }
            }
    - id: concurrency-sleep-in-synchronized-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"concurrency": {"rules": {"concurrency-sleep-in-synchronized": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void pause() throws Exception { synchronized (this) { n++; } Thread.sleep(5); }
            }
    - id: concurrency-notify-instead-of-notifyall
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"concurrency": {"rules": {"concurrency-notify-instead-of-notifyall": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                queue.notify();
              }
            }
    - id: concurrency-notify-instead-of-notifyall-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"concurrency": {"rules": {"concurrency-notify-instead-of-notifyall": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                manager.notify(id, message);
              }
            }
    - id: resources-unclosed-closeable
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"resources": {"rules": {"resources-unclosed-closeable": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Reader text = new FileReader(name);
                text.read();
              }
            }
    - id: resources-unclosed-closeable-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"resources": {"rules": {"resources-unclosed-closeable": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                try (Reader text = new FileReader(name)) { text.read(); }
                Socket link = new Socket();
                link.close();
              }
            }
    - id: resources-finalize-override
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"resources": {"rules": {"resources-finalize-override": "deny"}}}}
        files:
          Job.java: |
            class Job {
              protected void finalize() {}
            }
    - id: resources-forced-gc
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"resources": {"rules": {"resources-forced-gc": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Runtime.getRuntime().gc();
              }
            }
    - id: resources-system-exit
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"resources": {"rules": {"resources-system-exit": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                System.exit(2);
              }
            }
    - id: resources-run-finalizers-on-exit
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"resources": {"rules": {"resources-run-finalizers-on-exit": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Runtime.runFinalizersOnExit(true);
              }
            }
    - id: exceptions-empty-catch
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"exceptions": {"rules": {"exceptions-empty-catch": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                try { work(); } catch (Exception e) {}
              }
            }
    - id: exceptions-empty-catch-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"exceptions": {"rules": {"exceptions-empty-catch": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                try { work(); } catch (Exception ignored) {}
              }
            }
    - id: exceptions-catch-broad
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"exceptions": {"rules": {"exceptions-catch-broad": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                try { work(); } catch (Error e) { undo(); }
              }
            }
    - id: exceptions-catch-broad-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"exceptions": {"rules": {"exceptions-catch-broad": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                try { work(); } catch (Exception e) { undo(); }
              }
            }
    - id: exceptions-catch-npe
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"exceptions": {"rules": {"exceptions-catch-npe": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                try { work(); } catch (IOException | NullPointerException e) { undo(); }
              }
            }
    - id: exceptions-finally-control-flow
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"exceptions": {"rules": {"exceptions-finally-control-flow": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                try { work(); } finally { if (bad) throw failure; }
              }
            }
    - id: exceptions-finally-control-flow-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"exceptions": {"rules": {"exceptions-finally-control-flow": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                try { work(); } finally { later(() -> { return; }); }
              }
            }
    - id: exceptions-generic-thrown
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"exceptions": {"rules": {"exceptions-generic-thrown": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                throw new Exception("no stock");
              }
            }
    - id: exceptions-lost-cause
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"exceptions": {"rules": {"exceptions-lost-cause": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                try { work(); } catch (IOException e) { throw new StockException("no stock"); }
              }
            }
    - id: exceptions-lost-cause-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"exceptions": {"rules": {"exceptions-lost-cause": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                try { work(); } catch (IOException e) { throw new StockException("no stock", e); }
              }
            }
    - id: performance-boxing-constructor
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"performance": {"rules": {"performance-boxing-constructor": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                flag = new Boolean(text);
              }
            }
    - id: performance-boxing-constructor-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"performance": {"rules": {"performance-boxing-constructor": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                flags = new Boolean[2];
              }
            }
    - id: performance-string-concat-loop
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"performance": {"rules": {"performance-string-concat-loop": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                String all = "";
                while (more()) { all += next(); }
              }
            }
    - id: performance-string-concat-loop-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"performance": {"rules": {"performance-string-concat-loop": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                while (more()) { String line = next(); line += "."; total += 1; }
              }
            }
    - id: performance-map-keyset-get
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"performance": {"rules": {"performance-map-keyset-get": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                for (var sku : stock.keySet()) show(stock.get(sku));
              }
            }
    - id: performance-size-check
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"performance": {"rules": {"performance-size-check": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                if (cart.size() == 0) leave();
              }
            }
    - id: performance-size-check-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"performance": {"rules": {"performance-size-check": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                if (cart.size() > 1) sort();
              }
            }
    - id: performance-legacy-collection
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"performance": {"rules": {"performance-legacy-collection": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                names = new Hashtable<>();
              }
            }
    - id: style-redundant-import
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-redundant-import": "deny"}}}}
        files:
          Job.java: |
            import java.util.Map;
            import java.util.Map;
            class Job {}
    - id: style-redundant-import-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-redundant-import": "deny"}}}}
        files:
          Job.java: |
            import java.util.Map;
            import java.lang.reflect.Field;
            class Job {}
    - id: style-system-out-println
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-system-out-println": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                System.err.printf("%d", n);
              }
            }
    - id: style-boolean-literal-comparison
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-boolean-literal-comparison": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                if (open == true) close();
              }
            }
    - id: style-empty-statement
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-empty-statement": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                work();;
              }
            }
    - id: style-empty-statement-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-empty-statement": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                for (;;) { do { work(); } while (busy); }
              }
            }
    - id: style-type-name
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-type-name": "deny"}}}}
        files:
          Job.java: |
            class Job {
              enum order_state {}
            }
    - id: style-type-name-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-type-name": "deny"}}}}
        files:
          Job.java: |
            class Job {
              Object type = Job.class;
            }
    - id: style-constant-name
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-constant-name": "deny"}}}}
        files:
          Job.java: |
            class Job {
              static final int maxItems = 9;
            }
    - id: style-constant-name-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-constant-name": "deny"}}}}
        files:
          Job.java: |
            class Job {
              static final int MAX_ITEMS = 9;
              static final Logger log = make();
            }
    - id: style-multiple-variable-declarations
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-multiple-variable-declarations": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                int low = 0, high = 9;
              }
            }
    - id: style-multiple-variable-declarations-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-multiple-variable-declarations": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                for (int low = 0, high = 9; low < high; low++) swap(low, high);
              }
            }
    - id: style-upper-ell
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-upper-ell": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                wait = 500l;
              }
            }
    - id: style-upper-ell-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-upper-ell": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                letter = 'l';
              }
            }
    - id: style-array-type-style
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-array-type-style": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                int sizes[] = read();
              }
            }
    - id: style-array-type-style-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"style": {"rules": {"style-array-type-style": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                int[] sizes = new int[] {1};
              }
            }
    - id: testing-no-assertion
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"testing": {"rules": {"testing-no-assertion": "deny"}}}}
        files:
          JobTest.java: |
            class Job {
              @Test void saves() { store.save(job); }
            }
    - id: testing-no-assertion-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"testing": {"rules": {"testing-no-assertion": "deny"}}}}
        files:
          JobTest.java: |
            class Job {
              @Test void saves() { assertThat(store.save(job)).isTrue(); }
            }
    - id: testing-thread-sleep
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"testing": {"rules": {"testing-thread-sleep": "deny"}}}}
        files:
          JobTest.java: |
            class Job {
              void run() throws Exception {
                TimeUnit.SECONDS.sleep(1);
              }
            }
    - id: testing-disabled-without-reason
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"testing": {"rules": {"testing-disabled-without-reason": "deny"}}}}
        files:
          JobTest.java: |
            class Job {
              @Ignore void saves() {}
            }
    - id: testing-disabled-without-reason-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"testing": {"rules": {"testing-disabled-without-reason": "deny"}}}}
        files:
          JobTest.java: |
            class Job {
              @Ignore("needs a database") void saves() {}
            }
    - id: testing-asserttrue-equality
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"testing": {"rules": {"testing-asserttrue-equality": "deny"}}}}
        files:
          JobTest.java: |
            class Job {
              void run() throws Exception {
                assertTrue(total == 3);
              }
            }
    - id: testing-asserttrue-equality-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"testing": {"rules": {"testing-asserttrue-equality": "deny"}}}}
        files:
          JobTest.java: |
            class Job {
              void run() throws Exception {
                assertTrue(all.stream().anyMatch(job -> job.equals(first)));
              }
            }
    - id: testing-assertfalse-equals
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"testing": {"rules": {"testing-assertfalse-equals": "deny"}}}}
        files:
          JobTest.java: |
            class Job {
              void run() throws Exception {
                assertFalse(first.equals(second));
              }
            }
    - id: testing-assertequals-literal-actual
      category: trigger
      execute:
        expect: block
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"testing": {"rules": {"testing-assertequals-literal-actual": "deny"}}}}
        files:
          JobTest.java: |
            class Job {
              void run() throws Exception {
                assertEquals(job.name(), "nightly");
              }
            }
    - id: testing-assertequals-literal-actual-avoided
      category: negative_trigger
      execute:
        expect: allow
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"testing": {"rules": {"testing-assertequals-literal-actual": "deny"}}}}
        files:
          JobTest.java: |
            class Job {
              void run() throws Exception {
                assertEquals("nightly", job.name());
                assertEquals(low, high, 0.1);
              }
            }
    - id: flow-into-another-method
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void get(@RequestParam String name) { open("reports/" + name); }
              void open(String path) { new FileReader(path); }
            }
    - id: flow-out-of-another-method
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              String name(HttpServletRequest in) { return in.getParameter("n"); }
              void get(HttpServletRequest in) { new File(name(in)); }
            }
    - id: method-that-returns-a-constant
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void get(@RequestParam String name) { new File(pick(name)); }
              String pick(String name) { return name.isEmpty() ? "a" : "b"; }
            }
    - id: same-name-in-another-method
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void get(@RequestParam String name) { show(name); }
              void open(String name) { new File(name); }
            }
    - id: value-replaced
      category: negative_trigger
      execute:
        expect: allow
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                input = "index";
                new File(input);
              }
            }
    - id: value-replaced-in-one-branch
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                if (input.isEmpty()) input = "index";
                new File(input);
              }
            }
    - id: check-that-only-logs
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                if (!input.matches("[a-z]+")) LOG.warn("odd name");
                new File(input);
              }
            }
    - id: check-of-another-value
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                if (!other.matches("[a-z]+")) return;
                new File(input);
              }
            }
    - id: check-that-is-one-of-two
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                if (admin || input.matches("[a-z]+")) new File(input);
              }
            }
    - id: kotlin-template
      category: trigger
      execute:
        expect: block
        files:
          Api.kt: |
            fun get(@RequestParam name: String): String {
              val path = "/srv/$name"
              return File(path).readText()
            }
    - id: kotlin-annotations
      category: trigger
      execute:
        expect: block
        files:
          Pages.kt: |
            @Controller
            class Pages {
              @GetMapping("/page")
              fun page(@RequestParam name: String): String {
                return "pages/$name"
              }
            }
    - id: one-name-for-two-generators
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void a() { var g = KeyPairGenerator.getInstance("RSA"); g.initialize(3072); }
              void b() { var g = KeyPairGenerator.getInstance("EC"); g.initialize(256); }
            }
    - id: stack-trace-through-a-buffer
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                failure.printStackTrace(new PrintWriter(buffer));
                response.getWriter().write(buffer.toString());
              }
            }
    - id: cookie-picked-by-name
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(HttpServletRequest in, HttpServletResponse out) throws Exception {
                for (Cookie c : in.getCookies()) if (c.getName().equals("theme")) new File(c.getValue());
              }
            }
    - id: check-in-one-branch
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                if (admin) audit();
                else if (!input.matches("[a-z]+")) return;
                new File(input);
              }
            }
    - id: value-replaced-in-another-case
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                switch (kind) {
                  case 1: input = "index"; break;
                  default: new File(input);
                }
              }
            }
    - id: flow-through-an-array
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                String[] line = new String[1];
                line[0] = input;
                runtime.exec(line);
              }
            }
    - id: flow-past-type-arguments
      category: trigger
      execute:
        expect: block
        files:
          Api.java: |
            class Api {
              @GetMapping void handle(@RequestParam String input) throws Exception {
                var pair = new Pair<String, String>("name", input);
                new File(pair.second());
              }
            }
    - id: sanitized-in-an-inner-class
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void get(@RequestParam String name) { new File(new Names().plain(name)); }
              class Names { String plain(String name) { return FilenameUtils.getName(name); } }
            }
    - id: unicode-escape
      category: adversarial
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                // \u000a Cipher.getInstance("\u0044ES");
              }
            }
    - id: broken-syntax-is-still-judged
      category: edge
      execute:
        expect: block
        files:
          Api.java: |
            class Api { void get(@RequestParam String name) { int = ; new File(name);
    - id: broken-syntax-is-reported
      category: edge
      execute:
        expect: warn
        files:
          Api.java: |
            class Api { void get() {
    - id: old-finding
      category: negative_trigger
      execute:
        expect: allow
        head_files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Cipher.getInstance("RC4");
              }
            }
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                work();
                Cipher.getInstance("RC4");
              }
            }
    - id: waived
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Cipher.getInstance("RC4"); // chock: allow crypto-weak-cipher
              }
            }
    - id: waiver-in-a-string
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Cipher.getInstance("RC4", " // chock: allow crypto-weak-cipher");
              }
            }
    - id: waiver-on-the-line-above
      category: trigger
      execute:
        expect: block
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                // chock: allow crypto-weak-cipher
                Cipher.getInstance("RC4");
              }
            }
    - id: waiver-by-an-agent
      category: trigger
      execute:
        expect: block
        event: tool_use
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Cipher.getInstance("RC4"); // chock: allow crypto-weak-cipher
              }
            }
    - id: waived-in-a-template
      category: negative_trigger
      execute:
        expect: allow
        files:
          page.jsp: |
            <%= body %><%-- chock: allow java-xss-unescaped-template --%>
    - id: quality-rules-are-off
      category: negative_trigger
      execute:
        expect: allow
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                System.gc();
              }
            }
    - id: tuned-to-ask
      category: behavior
      execute:
        expect: ask
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"crypto": {"verdict": "ask", "rules": {"crypto-weak-cipher": "deny"}}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Cipher.getInstance("RC4");
              }
            }
    - id: tuned-for-an-agent
      category: negative_trigger
      execute:
        expect: allow
        event: tool_use
        head_files:
          .chock/security.json: |
            {"version": 2, "packs": {"crypto": {"verdict": "allow"}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Cipher.getInstance("RC4");
              }
            }
    - id: tuning-that-is-not-committed
      category: trigger
      execute:
        expect: block
        event: tool_use
        repo_files:
          .chock/security.json: |
            {"version": 2, "packs": {"crypto": {"verdict": "allow"}}}
        files:
          Job.java: |
            class Job {
              void run() throws Exception {
                Cipher.getInstance("RC4");
              }
            }
