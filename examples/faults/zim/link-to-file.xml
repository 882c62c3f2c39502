<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="efc91bd8" kind="exception" delay-ms="0">
    <Message>AttributeError: 'NoneType' object has no attribute 'pathnames'</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>toolbar/button:Insert</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Insert..."</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>button:Link</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Link..."</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Insert_Link</Window>
    <Component>button:Browse</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Browse"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Select_File</Window>
    <Component>button:Open</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Open"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
